"""weekloop trace and eval: see what a run did, and how accurate the extractor is."""

from typing import Annotated

import typer

from bot.cli import options
from domain.errors import InputError


def trace(
    run: Annotated[int | None, typer.Argument(min=1, max=2**31 - 1, help="By default the latest.")] = None,
    listing: Annotated[bool, typer.Option("--list", help="List the latest runs.")] = False,
    team: options.TeamName = None,
    db: options.Db = None,
    config: options.Config = None,
) -> None:
    """Show what a run cost, decided and checked."""
    from bot.cli.team_selection import open_team
    from bot.cli.terminal.trace_tree import print_runs, print_trace

    with open_team(db, config, team) as (app, name):
        if listing:
            print_runs(app, name)
        else:
            print_trace(app, name, run)


def evaluate(
    names: Annotated[
        list[str] | None,
        typer.Argument(metavar="[CASE]...", help='Case files or folders, "tuned" or "unread". [default: both]'),
    ] = None,
    mistakes: Annotated[bool, typer.Option("--mistakes/--no-mistakes", help="Print each mistake.")] = True,
    from_reviews: Annotated[
        bool, typer.Option("--from-reviews", help="Replay your team's own approved digests instead.")
    ] = False,
    in_pieces: Annotated[
        bool, typer.Option("--in-pieces", help="Read each week of a case as it happens, as the running bot does.")
    ] = False,
    team: options.TeamName = None,
    db: options.Db = None,
    config: options.Config = None,
) -> None:
    """Score the extractor on labelled weeks of chat. With WEEKLOOP_MODEL set, that model is asked."""
    if from_reviews and names:
        raise InputError("--from-reviews reads your own weeks, not cases. Leave out one or the other.")
    if from_reviews and in_pieces:
        raise InputError("--in-pieces works on labelled cases only. Leave out --from-reviews.")
    from bot.cli.handlers.evaluation import evaluate_cases, evaluate_reviews

    if from_reviews:
        evaluate_reviews(db, config, team, mistakes=mistakes)
    else:
        evaluate_cases(names or [], mistakes=mistakes, in_pieces=in_pieces)
