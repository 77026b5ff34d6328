"""`rts host` and `rts join`: playing over a network."""

from __future__ import annotations

import math
import secrets
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from rts.cli.common import (
    ForceOption,
    JsonOption,
    SceneArgument,
    SetOption,
    fail,
    overrides_of,
    require_distinct,
    say,
    user_errors,
)

if TYPE_CHECKING:
    from rts.client.gl_context import BaseWindow

_SEEDS = 100_000
_WAIT_FOR_HOST = 10.0  # seconds, so that a script may start the host and its guests together

NoWindowOption = Annotated[bool, typer.Option("--no-window", help="Stay in the terminal.")]
NameOption = Annotated[str, typer.Option(metavar="TEXT", help="What the others see you as.")]
SaveOption = Annotated[Path | None, typer.Option(metavar="FILE", help="With no window: save the match where it stops.")]
RecordOption = Annotated[
    Path | None, typer.Option(metavar="FILE", help="With no window: write the replay here, not in the replays folder.")
]
OwnSceneOption = Annotated[
    str | None, typer.Option("--scene", metavar="SCENE", help="Your copy of the scene whose scripts the match uses.")
]
OwnScriptOption = Annotated[
    list[str] | None, typer.Option("--script", metavar="FILE", help="Your copy of a script that the match uses.")
]


def host(
    scene: SceneArgument,
    listen: Annotated[
        str, typer.Option(metavar="HOST:PORT", help="Where to listen. 0.0.0.0:7777 lets other computers in.")
    ] = "127.0.0.1:7777",
    code: Annotated[str | None, typer.Option(metavar="WORD", help="What guests must give. [default: random]")] = None,
    no_window: NoWindowOption = False,
    name: NameOption = "",
    seed: Annotated[int | None, typer.Option(min=0, help="[default: random; 0 with no window]")] = None,
    seconds: Annotated[
        float | None, typer.Option(min=0, help="Play this much game time. [default: with no window, 60 minutes]")
    ] = None,
    speed: Annotated[float, typer.Option(help="Game seconds in a real one, from 0.25 to 1000.")] = 1.0,
    settings: SetOption = None,
    cert: Annotated[Path | None, typer.Option(metavar="FILE", help="A certificate in PEM, which turns TLS on.")] = None,
    key: Annotated[Path | None, typer.Option(metavar="FILE", help="Its private key, if it is in another file.")] = None,
    save: SaveOption = None,
    record: RecordOption = None,
    force: ForceOption = False,
    scripts_scene: OwnSceneOption = None,
    scripts: OwnScriptOption = None,
    as_json: JsonOption = False,
) -> None:
    """Host a match, or go on with a save. With no window, the host takes no seat, and starts when all are filled."""
    from rts.cli.network_match import Files, play_in_terminal
    from rts.engine.constants import EPSILON, TICK_RATE
    from rts.match.game import TIME_LIMIT
    from rts.match.loading import is_stored
    from rts.net import limits, messages
    from rts.net.handshake import random_code
    from rts.net.host import Host
    from rts.net.match_settings import MatchSettings
    from rts.net.websocket import Address, Server

    if not messages.MIN_SPEED <= speed <= messages.MAX_SPEED:
        fail(f"--speed should be from {messages.MIN_SPEED:g} to {messages.MAX_SPEED:g}, not {speed:g}")
    if seconds is not None and not math.isfinite(seconds):
        fail(f"--seconds should be a finite number, not {seconds}")
    if code is not None and not (code.strip() and code.isprintable() and len(code) <= limits.MAX_CODE_LENGTH):
        fail(f"--code should be 1 to {limits.MAX_CODE_LENGTH} printable letters; leave it out for a random one")
    if seed is not None and is_stored(scene):
        fail(f"{scene}: a save has its own seed and settings, which cannot be changed")
    _require_no_window(no_window, {"--json": as_json, "--save": save, "--record": record})
    seconds = TIME_LIMIT if seconds is None and no_window else seconds
    ticks = None if seconds is None else math.ceil(seconds * TICK_RATE - EPSILON)
    seed = (0 if no_window else secrets.randbelow(_SEEDS)) if seed is None else seed
    with _errors(as_json):
        require_distinct(Path(scene), record)
        files = Files(save, record, force)
        address = Address.parse(listen)
        match_settings = MatchSettings(scene, seed, overrides_of(settings), scene=scripts_scene, scripts=scripts or ())
        if not match_settings.open_seats:
            fail(f"{scene} has no seat for a person. Open one, as in --set players.red.commander=human")
        window = None if no_window else _window()
        if window:
            match_settings.make_room_for_two()
        server = Server(address, cert, key)
        own_name = None if no_window else name
        peer = Host(
            match_settings,
            code or random_code(),
            server.accept,
            time.monotonic,
            name=own_name,
            speed=speed,
            ticks=ticks,
        )
    say(f"Listening on {server.address}. The code is {peer.code}", err=True)
    if server.address.is_loopback:
        say(f"Only this computer can join. To let others in, add --listen 0.0.0.0:{server.address.port}", err=True)
    if window:
        from rts.cli.window import show
        from rts.client.network.connection import Connection

        show(window, None, connection=Connection(peer, server))
    else:
        say(f"The open seats are {', '.join(match_settings.open_seats)}.", err=True)
        play_in_terminal(peer, server, files, None, as_json)


def join(
    address: Annotated[str, typer.Argument(metavar="HOST:PORT", help="The host's address, or a wss:// URL.")],
    code: Annotated[str, typer.Option(metavar="WORD", help="The host's code.")],
    no_window: NoWindowOption = False,
    name: NameOption = "",
    seat: Annotated[
        str | None, typer.Option(metavar="NAME", help="The seat to take, or to take back. [default: a free one]")
    ] = None,
    spectate: Annotated[bool, typer.Option("--spectate", help="Take no seat, and watch.")] = False,
    commander: Annotated[
        str | None,
        typer.Option(
            metavar="AI",
            help="With no window: the AI that plays, on this machine only. [default: the seat's stand-in]",
        ),
    ] = None,
    cert: Annotated[
        Path | None, typer.Option(metavar="FILE", help="The host's certificate, if it has signed that itself.")
    ] = None,
    save: SaveOption = None,
    record: RecordOption = None,
    force: ForceOption = False,
    scripts_scene: OwnSceneOption = None,
    scripts: OwnScriptOption = None,
    as_json: JsonOption = False,
) -> None:
    """Join a match, to play or to watch. No code of the host's is run, and none of yours is sent."""
    from rts.cli.network_match import Files, play_in_terminal
    from rts.content.diagnostics import unknown
    from rts.content.files import shipped_commanders
    from rts.match.storage.scripts import named_by_user
    from rts.net.guest import Guest
    from rts.net.websocket import Address, Client

    _require_no_window(no_window, {"--json": as_json, "--save": save, "--record": record, "--commander": commander})
    if spectate and (seat or commander):
        fail("A spectator has no seat and no commander; leave out --spectate, or those")
    if commander and commander not in shipped_commanders():
        file = commander.rpartition(":")[0] if ".py:" in commander else commander
        if not Path(file).is_file():
            fail(f"{file}: no such file" if Path(file).suffix else unknown("commander", file, shipped_commanders()))
    with _errors(as_json):
        files = Files(save, record, force)
        own_scripts = named_by_user(scripts_scene, scripts or ())
        target = Address.parse(address)
        window = None if no_window else _window()
        client = Client(target, cert)
    peer = Guest(
        client.connect,
        time.monotonic,
        code,
        name=name,
        seat=seat,
        spectates=spectate,
        uses_stand_in=no_window and commander is None,
        has_window=not no_window,
        scripts=own_scripts,
        wait=_WAIT_FOR_HOST,
    )
    if window:
        from rts.cli.window import show
        from rts.client.network.connection import Connection

        show(window, None, connection=Connection(peer, client))
    else:
        play_in_terminal(peer, client, files, commander, as_json)


def _require_no_window(no_window: bool, options: dict[str, object]) -> None:
    if not no_window and (given := [option for option, value in options.items() if value]):
        fail(f"{given[0]} needs --no-window")


def _window() -> BaseWindow:
    from rts.client.gl_context import NoWindowError, open_window

    try:
        return open_window()
    except NoWindowError as error:
        fail(f"{error}. Add --no-window to stay in the terminal.")


@contextmanager
def _errors(as_json: bool) -> Iterator[None]:
    from rts.net.link import NetworkError

    try:
        with user_errors(as_json):
            yield
    except NetworkError as error:
        fail(str(error))
