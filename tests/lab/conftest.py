"""A scene whose games last a few ticks, and bots that win, lose and fail in known ways."""

import pytest

SCENE = """
fog = false
[map]
size = [20, 10]
[players.blue]
commander = "human"
[players.red]
commander = "normal"
[prefabs.gun]
body = {}
health = { max = 10 }
navigation = { speed = 3, stance = "passive" }
attack = { range = 30, damage = 10 }
[[units]]
prefab = "gun"
player = "blue"
at = [2, 5]
[[units]]
prefab = "gun"
player = "red"
at = [18, 5]
"""
BOTS = """
import ctypes, os, pathlib, signal, time
from rts import Behaviour, saved, setting

class Wait(Behaviour):
    def get_weight(self, me): return 0.5
    def execute(self, me): pass

class Shoot(Behaviour):
    '''It fires first more often, the nearer its aim is to 7.'''
    aim: float = setting(3.0)
    fault: str = ""
    hoard = saved([])
    def get_weight(self, me): return 0.45 - abs(self.aim - 7) / 12
    def execute(self, me):
        print("bang")
        mark = pathlib.Path(__file__).with_name("mark")
        if self.fault == "raise": raise KeyError("no such plan")
        if self.fault == "hang":
            while True: pass
        if self.fault == "exit": os._exit(7)
        if self.fault == "segfault": ctypes.string_at(0)
        if self.fault == "hoard": self.hoard.append({1})
        if self.fault == "slow": time.sleep(0.05)
        if self.fault == "once" and not mark.exists():
            mark.touch()
            os.kill(os.getpid(), getattr(signal, "SIGKILL", signal.SIGTERM))
        me.army.attack(me.enemies)
"""


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    (tmp_path / "showdown.toml").write_text(SCENE)
    (tmp_path / "bots.py").write_text(BOTS)
    settings = {"sharp": "aim = 7", "fair": "aim = 5", "blunt": "aim = 3"}
    settings |= {
        fault: f'aim = 7, fault = "{fault}"' for fault in ("raise", "hang", "exit", "segfault", "hoard", "once", "slow")
    }
    for name, setting in settings.items():
        text = f'scripts = ["bots.py"]\nbehaviours = ["Wait", "Shoot"]\nconfusion = 0.5\nShoot = {{ {setting} }}'
        (tmp_path / f"{name}.toml").write_text(text)
    (tmp_path / "idle.toml").write_text("behaviours = []")
    monkeypatch.chdir(tmp_path)
    return tmp_path
