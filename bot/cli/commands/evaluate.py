"""weekloop eval"""

from typing import Annotated

import typer

from bot.cli import options
from domain.errors import InputError


def evaluate(
    names: Annotated[
        list[str] | None,
        typer.Argument(metavar="[CASE]...", help='Case files or folders, "tuned" or "unread". [default: both]'),
    ] = None,
    mistakes: Annotated[bool, typer.Option("--mistakes/--no-mistakes", help="Print each mistake.")] = True,
    from_reviews: Annotated[
        bool, typer.Option("--from-reviews", help="Replay your team's own approved digests instead.")
    ] = False,
    team: options.TeamName = None,
    db: options.Db = None,
    config: options.Config = None,
) -> None:
    """Score the extractor on labelled weeks of chat. With WEEKLOOP_MODEL set, that model is asked."""
    if from_reviews:
        if names:
            raise InputError("--from-reviews reads your own weeks, not cases. Leave out one or the other.")
        from bot.cli.handlers.evaluation import evaluate_reviews

        evaluate_reviews(db, config, team, mistakes=mistakes)
        return

    from pathlib import Path
    from tempfile import TemporaryDirectory

    from agent.weekly_run import extract_and_check
    from bot.wiring import wired
    from domain.extraction import Caveat, Extraction, Week
    from pipelines.evaluation.case_files import case_paths, read_case
    from pipelines.evaluation.replay import replay
    from pipelines.evaluation.report import HEADING, not_the_models, row, totals
    from pipelines.evaluation.scoring import score

    cases = [read_case(path) for path in case_paths(names or [])]
    results = []
    caveats: list[Caveat] = []

    def extract(week: Week) -> Extraction:
        extraction = extract_and_check(week, app.extractor(week.team.name))
        caveats.extend(extraction.caveats)
        return extraction

    # A model's replies are cached in a database, which must not be the team's own.
    with TemporaryDirectory() as scratch, wired(str(Path(scratch, "eval.db"))) as (app, _):
        print(f"Extractor: {app.settings.weekloop_model or 'built-in'}")
        if not all(case.unread for case in cases):
            print(HEADING)
        for case in cases:
            result = score(case, replay(case, extract))
            results.append((case, result))
            if not case.unread:
                lines = (f"    {mistake}" for mistake in result.mistakes if mistakes)
                print(row(case.name, result, partial=case.partial), *lines, sep="\n", flush=True)
    print("", *totals(results), *not_the_models(caveats), sep="\n")
