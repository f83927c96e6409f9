"""What confidence is worth on the unread cases: `python -m tests.extraction.calibration`."""

from agent.extractors.builtin.extractor import BuiltinExtractor
from agent.weekly_run import extract_and_check
from domain.changes import SURE
from pipelines.evaluation.case_files import UNREAD, cases_in
from pipelines.evaluation.replay import replay
from pipelines.evaluation.scoring import match


class Calibration:
    """Replays cases, and notes how sure each new open todo was and whether it matched a label."""

    def __init__(self):
        self._rights = {"sure": [], "doubtful": []}

    def replay(self, case):
        band_of = {}

        def extract(week):
            extraction = extract_and_check(week, BuiltinExtractor())
            for change in extraction.changes:
                if change.before is None and change.after.is_open:
                    band_of[change.after.title, change.after.raised] = (
                        "sure" if change.confidence >= SURE else "doubtful"
                    )
            return extraction

        ledgers = replay(case, extract)
        right = match(case.labels, ledgers[-1].values()).values()
        for todo in ledgers[-1].values():
            if band := band_of.get((todo.title, todo.raised)):
                self._rights[band].append(todo in right)
        return ledgers

    def shares_right(self):
        """For sure and for doubtful todos: the share that match a label, and how many there are."""
        return {band: (sum(rights) / max(1, len(rights)), len(rights)) for band, rights in self._rights.items()}


if __name__ == "__main__":
    calibration = Calibration()
    for unread in cases_in(UNREAD):
        calibration.replay(unread)
    for band, (share, count) in calibration.shares_right().items():
        print(f"{band}: {share:.2f} of {count}")
