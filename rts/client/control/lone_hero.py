"""Whether a player has one hero and no army, which changes the controls and the alerts."""

from rts.api.units import Units
from rts.api.view import View


def has_lone_hero(view: View) -> bool:
    """Whether it has one hero on the field, and besides that only summoned units."""
    own = view.units
    return own.is_hero.sum() == 1 and _are_all_summoned(view, own[~own.is_hero])


def awaits_lone_hero(view: View) -> bool:
    """Whether it has a hero that is coming back, and on the field only summoned units."""
    return bool(view.fallen_heroes) and _are_all_summoned(view, view.units)


def _are_all_summoned(view: View, units: Units) -> bool:
    return all("summoned" in view.prefabs[name].body.classes for name in set(units.prefab.tolist()))
