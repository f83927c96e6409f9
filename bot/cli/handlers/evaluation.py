"""weekloop eval --from-reviews"""

from pathlib import Path

from agent.weekly_run import extract_and_check
from bot.cli.team_selection import open_team
from bot.output.text import without_controls
from domain.extraction import Caveat
from pipelines.evaluation.report import HEADING, not_the_models, row, totals
from pipelines.evaluation.reviews import reviewed_weeks, score_review


def evaluate_reviews(db: str | None, config: Path | None, team: str | None, *, mistakes: bool) -> None:
    results = []
    caveats: list[Caveat] = []
    with open_team(db, config, team) as (app, name):
        weeks = reviewed_weeks(app, name)
        print(f"Extractor: {app.settings.weekloop_model or 'built-in'}", HEADING, sep="\n")
        for reviewed in weeks:
            extraction = extract_and_check(reviewed.week, app.extractor(name))
            caveats += extraction.caveats
            result = score_review(reviewed, extraction)
            results.append((reviewed.case, result))
            lines = (f"    {without_controls(mistake)}" for mistake in result.mistakes if mistakes)
            print(row(reviewed.case.name, result), *lines, sep="\n", flush=True)
    print("", *totals(results), *not_the_models(caveats), sep="\n")
    print("\nThese scores favour the extractor that wrote the drafts: what it missed unnoticed is in no label.")
