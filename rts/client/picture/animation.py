"""A replay as a small GIF."""

import io
import math

import numpy as np
from PIL import Image

from rts.client.art.palette import CRYSTAL, HAZARD, INDEXED_COLOURS
from rts.client.picture import stills
from rts.client.picture.captions import captioned
from rts.client.viewer.warnings import result
from rts.engine.constants import TICK_RATE
from rts.match.replay.replay import Replay

_RATE = 10  # pictures a second
_MOST_PICTURES = 120  # a longer match is sped up
_LAST_LOOK = 1500  # milliseconds
_SAMPLES = 4  # pictures from which the colours are chosen
_KEPT = (*INDEXED_COLOURS, CRYSTAL, HAZARD)  # these may cover too few pixels to be chosen


def gif(replay: Replay, size: int) -> bytes:
    """The whole match, with no fog."""
    played = np.arange(replay.first_tick, replay.last_tick)
    for before, after in replay.gaps:
        played = played[(played < before) | (played >= after)]
    speed = max(math.ceil(len(played) / TICK_RATE * _RATE / _MOST_PICTURES), 1)
    ticks = [*played[:: speed * TICK_RATE // _RATE].tolist(), replay.last_tick]

    def picture(number: int) -> Image.Image:
        tick = ticks[number]
        note = result(replay) if replay.outcome and tick == replay.last_tick else f"{speed}x"
        still = stills.of_replay(replay, tick, None, size, None)
        return captioned(still, replay.match_info, tick, note, (number + 1) / len(ticks))

    palette = _palette([picture(number) for number in np.linspace(0, len(ticks) - 1, _SAMPLES, dtype=int)])
    first, *rest = (picture(number).quantize(palette=palette, dither=Image.Dither.NONE) for number in range(len(ticks)))
    durations = [*[1000 // _RATE] * len(rest), _LAST_LOOK]
    file = io.BytesIO()
    first.save(file, "GIF", save_all=True, append_images=rest, duration=durations, loop=0)
    return file.getvalue()


def _palette(samples: list[Image.Image]) -> Image.Image:
    """With one for all the pictures, the ground never changes, and so is stored only once.

    It leaves a place free, for the colour that means "as before".
    """
    pixels = Image.fromarray(np.concatenate([np.asarray(sample) for sample in samples]))
    chosen = pixels.quantize(255 - len(_KEPT), Image.Quantize.MAXCOVERAGE).getpalette() or []
    palette = Image.new("P", (1, 1))
    palette.putpalette([*chosen, *(part for colour in _KEPT for part in colour)])
    return palette
