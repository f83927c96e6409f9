"""Runs `weekloop eval`: scores the extractor on labelled cases, or on a team's own approved digests."""

from collections.abc import Sequence
from datetime import timedelta
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

from agent.weekly_run import extract_and_check
from bot.cli.team_selection import open_team
from bot.output.text import without_controls
from bot.wiring import wired
from domain.extraction import Caveat, Extraction, Week
from pipelines.core.app import App
from pipelines.evaluation.case_files import Case, case_paths, read_case
from pipelines.evaluation.replay import Splitter, as_it_happens, at_intervals, replay, whole
from pipelines.evaluation.report import HEADING, fallback_warning, row, totals
from pipelines.evaluation.reviews import reviewed_weeks, score_review
from pipelines.evaluation.scoring import Score, score


def evaluate_cases(names: Sequence[str], *, mistakes: bool, in_pieces: bool) -> None:
    cases = [read_case(path) for path in case_paths(names)]
    # A model's replies are cached in a database, which must not be the team's own.
    with TemporaryDirectory() as scratch, wired(f"{scratch}/eval.db") as (app, _):
        evaluation = _Evaluation(app, mistakes)
        interval = timedelta(minutes=app.settings.weekloop_model_interval)
        live: Splitter = partial(at_intervals, interval) if app.settings.weekloop_model else as_it_happens
        if not all(case.unread for case in cases):
            print(HEADING)
        for case in cases:
            evaluation.add(case, score(case, replay(case, evaluation.extract, live if in_pieces else whole)))
    evaluation.print_totals()


def evaluate_reviews(db: str | None, config: Path | None, team: str | None, *, mistakes: bool) -> None:
    with open_team(db, config, team) as (app, name):
        weeks = reviewed_weeks(app, name)
        evaluation = _Evaluation(app, mistakes)
        print(HEADING)
        for reviewed in weeks:
            evaluation.add(reviewed.case, score_review(reviewed, evaluation.extract(reviewed.week)))
    evaluation.print_totals()
    print("\nThese scores favour the extractor that wrote the drafts: what it missed unnoticed is in no label.")


class _Evaluation:
    """Runs the extractor, and prints each case's score as it comes. Unread cases count only in the totals."""

    def __init__(self, app: App, show_mistakes: bool) -> None:
        self._app, self._show_mistakes = app, show_mistakes
        self._results: list[tuple[Case, Score]] = []
        self._caveats: list[Caveat] = []
        print(f"Extractor: {app.settings.weekloop_model or 'built-in'}")

    def extract(self, week: Week) -> Extraction:
        extraction = extract_and_check(week, self._app.extractor(week.team.name))
        self._caveats += extraction.caveats
        return extraction

    def add(self, case: Case, result: Score) -> None:
        self._results.append((case, result))
        if not case.unread:
            lines = (f"    {without_controls(mistake)}" for mistake in result.mistakes if self._show_mistakes)
            print(row(case.name, result, partial=case.partial), *lines, sep="\n", flush=True)

    def print_totals(self) -> None:
        print("", *totals(self._results), *fallback_warning(self._caveats), sep="\n")
