"""Who plays which hero, and where. Whatever has been chosen already stands, and the rest is fitted round it."""

from collections.abc import Callable, Mapping, Sequence

Roles = Mapping[str, Sequence[str]]
"""For each hero, the roles that it can play, best first; or for each lane, those that it wants."""


def draft(
    chosen: Mapping[str, str | None], pool: Roles, lanes: Roles, draw: Callable[[list[str]], str]
) -> dict[str, str]:
    """A hero for each of one team's seats. None is drawn twice, and those that bring a missing role go first."""
    heroes = {seat: hero for seat, hero in chosen.items() if hero}
    for seat in (seat for seat in chosen if seat not in heroes):
        if not (free := [hero for hero in pool if hero not in heroes.values()]):
            raise ValueError(f"the pool of {len(pool)} heroes has none left for {seat}; add one, or remove a seat")
        missing = set().union(*lanes.values()).difference(*(pool.get(hero, ()) for hero in heroes.values()))
        heroes[seat] = draw([hero for hero in free if missing.intersection(pool[hero])] or free)
    return heroes


def assign(chosen: Mapping[str, str | None], roles: Roles, lanes: Roles) -> dict[str, str]:
    """A lane for each of one team's seats. Each lane has a post for each role that it wants, and best fits go first."""
    posts = [(lane, role) for lane, wanted in lanes.items() for role in wanted]
    posts *= -(-len(chosen) // len(posts))
    fits = sorted(
        (not chosen[seat], roles[seat].index(role) if role in roles[seat] else len(posts), post, seat)
        for seat in chosen
        for post, (lane, role) in enumerate(posts)
        if chosen[seat] in (None, lane)
    )
    filled: dict[str, int] = {}
    for *_, post, seat in fits:
        if seat not in filled and post not in filled.values():
            filled[seat] = post
    return {seat: lane or posts[filled[seat]][0] for seat, lane in chosen.items()}
