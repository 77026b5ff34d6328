"""Types for a behaviour's settings that name something to buy. A name that could never do the job is an error.

They are checked against the whole scene, and not against one seat, because one commander may play several factions.
"""

from collections.abc import Callable, Mapping
from typing import TYPE_CHECKING, Annotated

from pydantic import AfterValidator, ValidationInfo

from rts.content.diagnostics import Diagnostics
from rts.content.validation import Amount, PrefabName, ResearchName

if TYPE_CHECKING:
    from rts.content.prefabs import Prefab

Prefabs = Mapping[str, "Prefab"]
Fault = Callable[[str, Prefabs], str | None]


def _is_not_trained(name: str, prefabs: Prefabs) -> str | None:
    if prefabs[name].building:
        return f"{name!r} is a building, so it cannot be trained; name a unit"
    if not any(maker.production and name in maker.production.trains for maker in prefabs.values()):
        return f"nothing can train {name!r}; add it to a building's `production.trains`, or name another"
    return None


def _is_not_built(name: str, prefabs: Prefabs) -> str | None:
    if not prefabs[name].building:
        return f"{name!r} is not a building; name one"
    if not any(maker.worker and name in maker.worker.builds for maker in prefabs.values()):
        return f"nothing can build {name!r}; add it to a worker's `worker.builds`, or name another"
    return None


def _gives_no_supply(name: str, prefabs: Prefabs) -> str | None:
    supply = prefabs[name].supply
    if not (supply and supply.provides):
        return f"{name!r} gives no supply; give it `supply = {{ provides = 10 }}`, or name another"
    return _is_not_built(name, prefabs) if prefabs[name].building else _is_not_trained(name, prefabs)


def _prefabs_to_check(info: ValidationInfo) -> Prefabs:
    assert isinstance(info.context, Diagnostics)
    return info.context.prefabs


def _refusing(fault: Fault) -> AfterValidator:
    def check(name: str, info: ValidationInfo) -> str:
        prefabs = _prefabs_to_check(info)
        if name in prefabs and (message := fault(name, prefabs)):
            raise ValueError(message)
        return name

    return AfterValidator(check)


def _check_mix(mix: dict[str, float], info: ValidationInfo) -> dict[str, float]:
    prefabs = _prefabs_to_check(info)
    faults = [_is_not_trained(name, prefabs) for name, share in mix.items() if share and name in prefabs]
    if any(faults):
        raise ValueError("; also, ".join(filter(None, faults)))
    return mix


def _check_research(name: str, info: ValidationInfo) -> str:
    prefabs = _prefabs_to_check(info)
    if prefabs and not any(maker.production and name in maker.production.researches for maker in prefabs.values()):
        raise ValueError(f"nothing offers {name!r}; add it to a building's `production.researches`, or name another")
    return name


UnitToTrain = Annotated[PrefabName, _refusing(_is_not_trained)]
BuildingToBuild = Annotated[PrefabName, _refusing(_is_not_built)]
SupplyToAdd = Annotated[PrefabName, _refusing(_gives_no_supply)]
ResearchToBuy = Annotated[ResearchName, AfterValidator(_check_research)]
UnitMix = Annotated[dict[PrefabName, Amount], AfterValidator(_check_mix)]
