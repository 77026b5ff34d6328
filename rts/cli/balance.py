"""`rts balance`: which armies beat which, at the same price?"""

from typing import Annotated

import typer

from rts.cli import batches
from rts.cli.batches import Csv, SceneArgument
from rts.cli.common import ForceOption, JsonOption, SetOption, overrides_of, print_json, print_table, say, user_errors

_MIX = "An army to try, by shares of its price: ranger, or tank:4+medic. [default: the factions' fighters]"


def balance(
    scene: SceneArgument = "skirmish",
    mixes: Annotated[list[str] | None, typer.Option("--mix", metavar="MIX", help=_MIX)] = None,
    factions: Annotated[
        list[str] | None, typer.Option("--faction", metavar="NAME", help="Try only this faction's fighters.")
    ] = None,
    pairs: Annotated[bool, typer.Option(help="Try a faction's units in pairs, as well as alone.")] = True,
    budget: Annotated[float, typer.Option(help="The usual price of an army. Fights vary it by up to 30%.")] = 1500,
    fights: Annotated[int, typer.Option(min=1, help="For each pair of mixes.")] = 3,
    seed: Annotated[int, typer.Option(min=0, help="Another seed gives other fights.")] = 0,
    settings: SetOption = None,
    csv: Csv = None,
    force: ForceOption = False,
    as_json: JsonOption = False,
) -> None:
    """Play equal-cost fights between mixes of units, and say which mixes beat the most others."""
    from rts.lab import formats
    from rts.lab.balance import balance, parse_mix

    batches.Files(csv, None, force).check()
    with batches.progress_bar("fights") as progress, user_errors(as_json):
        report = balance(
            scene,
            [parse_mix(text) for text in mixes or ()],
            factions=factions or (),
            pairs=pairs,
            budget=budget,
            fights=fights,
            seed=seed,
            overrides=overrides_of(settings),
            progress=progress,
        )
    rows = report.table()
    if as_json:
        print_json(report.as_data())
    else:
        print_table(
            ("mix", "beats", "fights won", "best against", "worst against"),
            (
                (
                    row["mix"],
                    f"{row['beats']:.0%}",
                    f"{row['fights_won']:.0%}",
                    row["best_against"],
                    row["worst_against"],
                )
                for row in rows
            ),
        )
        count = fights * len(rows) * (len(rows) - 1) // 2
        say(f"\nThe strongest of {len(rows)} mixes, {rows[0]['mix']}, beats {rows[0]['beats']:.0%} of the others.")
        say(f"In {count:,} fights, two armies' prices differed by at most {report.price_gap:.1%}.")
    if csv:
        with user_errors():
            formats.write_csv(rows, csv, force=force)
