"""Waves of attackers."""

from rts.sim.core.features import Feature
from rts.sim.waves import wave_members
from rts.sim.waves.state import WaveMember

WAVES = Feature(
    unit_state={WaveMember: ""},
    on_remove=wave_members.note_deaths,
)
