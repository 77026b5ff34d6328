"""What is heard, and what is not."""

import io
import wave

import numpy as np
import pytest
from client.scenes import camp

from rts.client.sound.synth import RATE, SOUNDS, wav


def test_every_sound_is_short_its_own_and_starts_and_ends_in_silence():
    files = {name: wav(name) for name in SOUNDS}
    assert len(set(files.values())) == len(SOUNDS)
    for name, file in files.items():
        with wave.open(io.BytesIO(file)) as reader:
            samples = np.frombuffer(reader.readframes(10 * RATE), np.int16) / 32767
        assert len(samples) < 2.5 * RATE and samples[0] == samples[-1] == 0
        assert np.abs(samples).max() == pytest.approx(SOUNDS[name][0], abs=0.001)


def test_a_fight_is_heard_in_sight_and_not_under_the_fog(sit):
    def sounds(*more):
        fight = ("rifle", "red", 28, 15), ("rifle", "green", 30, 15), ("depot", "green", 56, 20)
        player = sit(camp(*fight, *more, extra="[players.green]"))
        for _ in range(120):
            player.app.screen.update(0.05)
        assert not player.session.game.units.of_type("rifle")
        return {sound.name for sound in player.app.screen.sounds()}

    assert sounds() == set()
    assert sounds(("walker", "blue", 22, 12)) >= {"tracer", "death"}


def test_the_speaker_keeps_to_its_volume_and_its_voices(display):
    from rts.client.sound.cues import Sound
    from rts.client.sound.speaker import Speaker

    speaker = Speaker()
    speaker.play([Sound("alert")], 0)
    assert not speaker.voices
    speaker.play([Sound("defeat", 0.5), Sound("defeat")], 0.5)
    assert [player.volume for _, player in speaker.voices] == [0.125]
    speaker.play(map(Sound, SOUNDS), 1)
    assert len(speaker.voices) == 12
    speaker.close()
    assert not speaker.voices
