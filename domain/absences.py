"""The days on which a person is away, worked out from what they have said."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from datetime import date, timedelta
from enum import StrEnum

LONGEST_ABSENCE = timedelta(days=180)  # and a guard against a date that was read as next year's


@dataclass(frozen=True, slots=True, order=True)
class Absence:
    first: date
    back: date  # the day after its last

    def __contains__(self, day: date) -> bool:
        return self.first <= day < self.back

    @property
    def last(self) -> date:
        return self.back - timedelta(days=1)

    def overlaps(self, other: "Absence") -> bool:
        return self.first < other.back and other.first < self.back


class Presence(StrEnum):
    AWAY = "away"
    BACK = "back"  # ends the absence that is under way
    STAYING = "staying"  # also calls off those to come


@dataclass(frozen=True, slots=True)
class AbsenceReport:
    """What a person said of their own absence. It holds none of their words, and so no reason."""

    presence: Presence
    said_on: date
    absences: tuple[Absence, ...] = ()

    @property
    def is_too_long(self) -> bool:
        return any(each.back - each.first > LONGEST_ABSENCE for each in self.absences)

    def ends(self, earlier: Absence) -> bool:
        """Whether an absence that was reported before no longer holds. New dates replace those that they overlap."""
        if self.presence is Presence.AWAY:  # "I'm off today" does not cut a longer absence short
            return any(new.first < new.last and new.overlaps(earlier) for new in self.absences)
        return self.presence is Presence.STAYING or self.said_on in earlier


def absences_from(reports: Iterable[AbsenceReport]) -> tuple[Absence, ...]:
    """One person's absences, past ones included, from their reports in the order in which they were made."""
    known: list[Absence] = []
    for report in reports:
        known = [replace(old, back=min(old.back, report.said_on)) if report.ends(old) else old for old in known]
        known += report.absences
    joined: list[Absence] = []
    for absence in sorted(each for each in known if each.first < each.back):
        if joined and absence.first <= joined[-1].back:
            joined[-1] = replace(joined[-1], back=max(joined[-1].back, absence.back))
        else:
            joined.append(absence)
    return tuple(joined)
