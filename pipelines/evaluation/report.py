"""Scores as lines of a table."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence

from domain.extraction import Caveat
from pipelines.evaluation.case_files import Case
from pipelines.evaluation.scoring import Score

NAME_WIDTH = 26
HEADING = " " * NAME_WIDTH + "".join(f"{name:>10}" for name in (*Score().measures, "labelled"))


def row(name: str, score: Score, *, partial: bool = False) -> str:
    """Where only some todos are labelled, nothing can be said of precision."""
    shown = ("recall", "owner") if partial else score.measures
    cells = (f"{value:.2f}" if measure in shown else "-" for measure, value in score.measures.items())
    return f"{name:{NAME_WIDTH}}" + "".join(f"{cell:>10}" for cell in (*cells, score.tally["labelled"]))


def by_group(results: Iterable[tuple[Case, Score]]) -> dict[str, Score]:
    groups: dict[str, Score] = defaultdict(Score)
    for case, score in results:
        if not case.partial:
            groups[f"{case.group}, unread" if case.unread else case.group] += score
    return dict(sorted(groups.items()))


def totals(results: Iterable[tuple[Case, Score]]) -> list[str]:
    return [HEADING, *(row(group, score) for group, score in by_group(results).items())]


def fallback_warning(caveats: Sequence[Caveat]) -> Iterator[str]:
    """A line that says how many messages the built-in extractor read in the model's place, if any."""
    if unread := sum(int(c.value) for c in caveats if c.code in ("model_failed", "model_budget", "model_window")):
        cause = next((caveat.value for caveat in caveats if caveat.code == "model_cause"), "They were over its limits.")
        yield f"\nNot the model's own score: the built-in extractor read {unread:,} of the messages. {cause}"
