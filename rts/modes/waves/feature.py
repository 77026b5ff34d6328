"""Waves of attackers."""

from rts.sim.core import wave_members
from rts.sim.core.features import Feature
from rts.sim.core.mission_state import WaveMember

WAVES = Feature(
    unit_state={WaveMember: ""},
    on_remove=wave_members.note_deaths,
)
