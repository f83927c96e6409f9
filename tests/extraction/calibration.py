"""What confidence is worth on the unread cases: `python -m tests.extraction.calibration`."""

from agent.extractors.builtin.extractor import BuiltinExtractor
from domain.todos import SURE
from pipelines.evaluation.case_files import UNREAD, cases_in
from pipelines.evaluation.replay import replay
from pipelines.evaluation.scoring import match


def shares_right(cases):
    """For sure and for doubtful new todos that are still open: the share that match a label, and how many there are."""
    outcomes = [outcome for case in cases for outcome in _outcomes(case)]
    bands = {
        "sure": [is_right for confidence, is_right in outcomes if confidence >= SURE],
        "doubtful": [is_right for confidence, is_right in outcomes if confidence < SURE],
    }
    return {band: (sum(rights) / max(1, len(rights)), len(rights)) for band, rights in bands.items()}


def _outcomes(case):
    confidence_of = {}

    def extract(week):
        extraction = BuiltinExtractor().extract(week)
        for change in extraction.changes:
            if change.before is None and change.after.is_open:
                confidence_of[change.after.title, change.after.raised] = change.confidence
        return extraction

    todos = replay(case, extract)[-1].values()
    right = match(case.labels, todos).values()
    return [
        (confidence_of[key], todo in right) for todo in todos if (key := (todo.title, todo.raised)) in confidence_of
    ]


if __name__ == "__main__":
    for band, (share, count) in shares_right(cases_in(UNREAD)).items():
        print(f"{band}: {share:.2f} of {count}")
