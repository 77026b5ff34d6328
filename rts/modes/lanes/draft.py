"""Who plays which hero, and where. Whatever has been chosen already stands, and the rest is fitted round it."""

from collections.abc import Callable, Mapping, Sequence
from operator import itemgetter

Roles = Mapping[str, Sequence[str]]
"""For each hero, the roles that it can play, best first; or for each lane, those that it wants."""


def draft(
    teams: Sequence[Mapping[str, str | None]], pool: Roles, lanes: Roles, draw: Callable[[list[str]], str]
) -> dict[str, str]:
    """A hero for each seat of each team. The teams take turns, and heroes that bring a missing role go first.

    None is drawn twice in a match, unless the pool has run out, and never twice in a team.
    """
    heroes = {seat: hero for team in teams for seat, hero in team.items() if hero}
    turns = [(turn, seat, team) for team in teams for turn, seat in enumerate(s for s in team if s not in heroes)]
    for _, seat, team in sorted(turns, key=itemgetter(0)):
        ours = [heroes[mate] for mate in team if mate in heroes]
        if not (free := [hero for hero in pool if hero not in ours]):
            raise ValueError(f"the pool of {len(pool)} heroes has none left for {seat}; add one, or remove a seat")
        free = [hero for hero in free if hero not in heroes.values()] or free
        missing = set().union(*lanes.values()).difference(*(pool.get(hero, ()) for hero in ours))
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
