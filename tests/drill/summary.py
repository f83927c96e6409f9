"""Adds up the reports of independent drills as they come."""

import json
import time
from collections import Counter
from dataclasses import dataclass, field


@dataclass(frozen=True)
class Report:
    """A drill's state after a kill, or with `is_judged` its result."""

    seed: int
    moments: dict
    tally: dict = field(default_factory=dict)
    breaches: list = field(default_factory=list)
    is_judged: bool = False


class Summary:
    def __init__(self, seed, path=None):
        self._seed, self._path, self._began = seed, path, time.monotonic()
        self._reports = {}

    @property
    def breaches(self):
        several = len(self._reports) > 1
        reports = self._reports.values()
        return [breach + f" (seed {report.seed})" * several for report in reports for breach in report.breaches]

    def add(self, report):
        self._reports[report.seed] = report
        if self._path:
            draft = self._path.with_name(f"{self._path.name}.new")
            draft.write_text(self.as_json(), encoding="utf-8")
            draft.replace(self._path)

    def as_json(self):
        reports = self._reports.values()
        moments = sum((Counter(report.moments) for report in reports), Counter())
        summary = {
            "seed": self._seed,
            "seconds": round(time.monotonic() - self._began),
            "drills": len(reports),
            "kills": moments.total(),
            "kills judged": sum(sum(report.moments.values()) for report in reports if report.is_judged),
            "moments": moments,
            "tally": sum((Counter(report.tally) for report in reports), Counter()),
            "breaches": self.breaches,
        }
        return json.dumps(summary, indent=2)
