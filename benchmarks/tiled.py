"""What a Tiled map costs to read, to save and to paint: `xvfb-run python benchmarks/tiled.py`.

Each map has three layers of random tiles from a set of 256, each 32 pixels a side. pytiled-parser's own `parse_map`,
which opens no image, is timed on the same file. Times are medians of processor time, in milliseconds.
"""

import base64
import statistics
import tempfile
import time
import zlib
from collections.abc import Callable
from pathlib import Path

import numpy as np
import pytiled_parser
from PIL import Image

import rts
from rts.client.gl_context import open_window
from rts.client.render.terrain import Terrain

SIDES = (128, 405, 1280)  # the usual size, ten times its area, and ten times its side
HEAD = """<map version="1.10" tiledversion="1.11.0" orientation="orthogonal" renderorder="right-down" infinite="0"
width="{side}" height="{side}" tilewidth="32" tileheight="32" nextlayerid="4" nextobjectid="1">
<tileset firstgid="1" name="set" tilewidth="32" tileheight="32" tilecount="256" columns="16">
<image source="set.png" width="512" height="512"/></tileset>"""


def write_scene(folder: Path, side: int) -> None:
    random = np.random.default_rng(side)
    Image.fromarray(random.integers(0, 256, (128, 128, 3), np.uint8)).resize((512, 512), 0).save(folder / "set.png")
    text = HEAD.format(side=side)
    for name, share in ("Ground", 1), ("Plants", 0.2), ("Walls", 0.05):
        gids = random.integers(1, 257, (side, side)) * (random.random((side, side)) < share)
        data = base64.b64encode(zlib.compress(gids.astype("<u4").tobytes())).decode()
        text += f'<layer name="{name}" width="{side}" height="{side}">'
        text += f'<data encoding="base64" compression="zlib">{data}</data></layer>'
    (folder / "map.tmx").write_text(text + "</map>")
    (folder / "scene.toml").write_text('map.file = "map.tmx"\n[players.blue]')


def milliseconds(work: Callable[[], object]) -> float:
    times = []
    for _ in range(3):
        started = time.process_time()
        work()
        times.append(1000 * (time.process_time() - started))
    return statistics.median(times)


def measure(folder: Path) -> dict[str, float]:
    game = rts.load(folder)
    layout = game.world.scene.layout
    terrain = Terrain(layout.tiles, layout.heights, layout.art)
    plain = Terrain(layout.tiles)
    return {
        "parse_map": milliseconds(lambda: pytiled_parser.parse_map(folder / "map.tmx")),
        "rts.load": milliseconds(lambda: rts.load(folder)),
        "save": milliseconds(lambda: game.save(folder / "a.save")),
        "save, kB": (folder / "a.save").stat().st_size / 1000,
        "paint 512x512": milliseconds(lambda: terrain.overview(512, 512).pixels()),
        "the same with no picture": milliseconds(lambda: plain.overview(512, 512).pixels()),
    }


def main() -> None:
    window = open_window((1024, 640))
    for side in SIDES:
        with tempfile.TemporaryDirectory() as folder:
            write_scene(Path(folder), side)
            print(f"{side}x{side}:", "; ".join(f"{name} {value:.0f}" for name, value in measure(Path(folder)).items()))
    window.close()


if __name__ == "__main__":
    main()
