"""Heroes against heroes, along lanes of creeps and towers."""

from rts.modes.lanes.rules import Lanes

__all__ = ["Lanes"]
