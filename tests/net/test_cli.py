"""`rts host` and `rts join`, and the websockets under them. Everything listens on loopback, on a port that is free."""

import json
import shutil
import subprocess
import threading
import time

import pytest
from net.memory_network import CODE, two_armies
from net.proxy import LOOPBACK, Proxy
from typer.testing import CliRunner
from websockets.exceptions import ConnectionClosed, InvalidStatus
from websockets.sync.client import connect

from rts.cli import app
from rts.client.saves.save_folder import all_replays, all_saves
from rts.net import limits, websocket
from rts.net.guest import Guest
from rts.net.host import Host
from rts.net.link import NetworkError
from rts.net.match_settings import MatchSettings
from rts.net.websocket import Address, Client, Server

TIMEOUT = 300  # seconds; only a test that fails waits so long


def until(peers, done):
    deadline = time.monotonic() + TIMEOUT
    while not done():
        assert time.monotonic() < deadline
        time.sleep(0.002)
        for peer in peers:
            peer.update()


@pytest.fixture
def closing():
    endpoints = []
    yield lambda endpoint: endpoints.append(endpoint) or endpoint
    for endpoint in endpoints:
        endpoint.close()


@pytest.fixture
def beside():
    """Call it with a function, which runs in a thread beside the command under test."""
    threads = []

    def start(work):
        threads.append(threading.Thread(target=work, daemon=True))
        threads[-1].start()

    yield start
    for thread in threads:
        thread.join(TIMEOUT)


def run(*words):
    return CliRunner().invoke(app, list(map(str, words)), catch_exceptions=False)


def test_rts_host_starts_when_its_seat_is_filled_and_prints_what_rts_run_does(closing, beside, monkeypatch):
    guests = []

    class Watched(Server):
        def __init__(self, *arguments):
            super().__init__(*arguments)
            guests.append(Guest(closing(Client(self.address)).connect, time.monotonic, CODE, uses_stand_in=True))
            beside(lambda: until(guests, lambda: guests[0].is_closed))

    monkeypatch.setattr(websocket, "Server", Watched)
    scene = two_armies(), "--set", "players.red.commander=normal", "--seconds", 3, "--json"
    alone = json.loads(run("run", *scene).stdout)
    result = run("host", *scene, "--listen", f"{LOOPBACK}:0", "--code", CODE, "--no-window", "--speed", 100)
    report = json.loads(result.stdout)
    assert result.exit_code == 0 and report | {"speed": 0} == alone | {"speed": 0}
    assert guests[0].game.digest() == report["digest"] and len(all_replays()) == 1


def test_rts_join_exits_with_2_for_a_wrong_code_and_keeps_a_save_when_the_host_goes(closing, beside):
    server = closing(Server(Address(LOOPBACK, 0)))
    host = Host(MatchSettings("skirmish", 0, {}), CODE, server.accept, time.monotonic, speed=20.0)

    def serve():
        until([host], lambda: host.game and host.game.tick > 60)
        host.leave()

    beside(serve)
    refused = run("join", server.address, "--code", "guess", "--no-window", "--json")
    assert (refused.exit_code, refused.stdout) == (2, "") and "not the host's code" in refused.stderr
    result = run("join", server.address, "--code", CODE, "--no-window", "--commander", "hard", "--json")
    report = json.loads(result.stdout)
    assert (result.exit_code, report["outcome"], report["digest"]) == (1, "cut short", host.game.digest())
    assert f"rts host {all_saves()[0].path}" in result.stderr


def test_a_match_goes_to_one_digest_through_a_proxy_that_delays_and_cuts(closing):
    server = closing(Server(Address(LOOPBACK, 0)))
    proxy = closing(Proxy(server.address.port, round_trip=0.15, jitter=0.05))
    host = Host(MatchSettings(two_armies(), 0, {}), CODE, server.accept, time.monotonic, speed=4.0)
    client = closing(Client(Address(LOOPBACK, proxy.port)))
    ann, bob = guests = [Guest(client.connect, time.monotonic, CODE) for _ in range(2)]
    peers = [host, *guests]
    until(peers, lambda: ann.game and bob.game)
    ann.game.view(ann.seat).units.move((20, 5))
    proxy.cut()
    until(peers, lambda: sum("has joined" in line.text for _, line in host.chat) >= 4 and not ann.pending)
    host.pause(True)
    until(peers, lambda: ann.game.tick == bob.game.tick == host.game.tick)
    assert ann.game.digest() == bob.game.digest() == host.game.digest()
    for peer in peers:
        peer.leave()


def test_a_browser_and_an_oversized_message_are_turned_away(closing):
    server = closing(Server(Address(LOOPBACK, 0)))
    with pytest.raises(InvalidStatus):
        connect(server.address.url, origin="http://localhost", proxy=None)
    with connect(server.address.url, proxy=None) as connection, pytest.raises(ConnectionClosed):
        connection.send("x" * (limits.MAX_BYTES_FROM_GUEST + 1))  # which packs to almost nothing
        connection.recv(TIMEOUT)


@pytest.mark.skipif(not shutil.which("openssl"), reason="there is no openssl to make a certificate with")
def test_tls_works_with_the_hosts_certificate_and_not_without(closing, tmp_path):
    cert, key = tmp_path / "cert.pem", tmp_path / "key.pem"
    words = f"req -x509 -newkey ed25519 -nodes -subj /CN=rts -addext subjectAltName=IP:{LOOPBACK}".split()
    subprocess.run(["openssl", *words, "-out", cert, "-keyout", key], check=True, capture_output=True)
    server = closing(Server(Address(LOOPBACK, 0), cert, key))
    host = Host(MatchSettings(two_armies(), 0, {}), CODE, server.accept, time.monotonic)
    trusting, wary = (
        Guest(closing(Client(server.address, file)).connect, time.monotonic, CODE) for file in (cert, None)
    )
    until([host, trusting, wary], lambda: trusting.lobby and wary.is_closed)
    assert "certificate verify failed" in wary.error
    host.leave()


def test_addresses_as_people_write_them():
    written = {
        " 10.0.0.2 ": "ws://10.0.0.2:7777",
        "[::1]:80": "ws://[::1]:80",
        "https://tunnel.example/rts": "wss://tunnel.example:443/rts",
    }
    assert {text: Address.parse(text).url for text in written} == written
    for text in ("", "host:port", "host:70000", "ftp://host", "a..b"):
        with pytest.raises(NetworkError, match="not an address"):
            Address.parse(text)


@pytest.mark.parametrize(
    ("words", "message"),
    [
        ("host skirmish --no-window --speed 0", "--speed should be"),
        ("host skirmish --json", "--json needs --no-window"),
        ("host sandbox --no-window", "sandbox=false"),
        ("host skirmish --no-window --set players.blue.commander=hard", "no seat for a person"),
        ("join host:port --code x --no-window", "not an address"),
        ("join host:port --code x --no-window --commander hrad", "hard"),
    ],
)
def test_bad_arguments_are_refused_before_anything_listens_or_dials(words, message):
    result = run(*words.split())
    assert result.exit_code == 2 and message in result.stderr
