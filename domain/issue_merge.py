"""Merges a todo with its issue, field by field, from what each side held when they last agreed.

Each side is compared only with its own past. So a value that the tracker shortened, dropped or cannot hold is no
change, and never comes back.
"""

from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass, replace
from enum import Enum, auto
from typing import get_args

from domain.todos import Status
from domain.trackers import IssueFields, SyncedField

FIELDS: tuple[SyncedField, ...] = get_args(SyncedField)


@dataclass(frozen=True, slots=True)
class Sides:
    ours: IssueFields
    theirs: IssueFields

    def updated(self, now: "Sides", fields: Collection[SyncedField]) -> "Sides":
        return Sides(copied(self.ours, now.ours, fields), copied(self.theirs, now.theirs, fields))


class Outcome(Enum):
    PUSH = auto()
    PULL = auto()
    CONFLICT = auto()  # both changed it, and the tracker wins
    STRANGER = auto()  # the assignee is nobody whom the team knows, so neither side is altered


def merge(base: Sides, now: Sides, accounts: Collection[str]) -> Mapping[SyncedField, Outcome]:
    """What to do about each field that needs it. `accounts` are those of the team's people in the tracker."""
    return {field: outcome for field in FIELDS if (outcome := _merge_field(field, base, now, accounts))}


def _merge_field(field: SyncedField, base: Sides, now: Sides, accounts: Collection[str]) -> Outcome | None:
    ours, theirs = getattr(now.ours, field), getattr(now.theirs, field)
    we_changed, they_changed = ours != getattr(base.ours, field), theirs != getattr(base.theirs, field)
    if ours == theirs or not (we_changed or they_changed):
        return None
    if field == "assignee":
        if theirs is not None and theirs not in accounts:
            return Outcome.STRANGER
        if theirs is None and base.theirs.assignee != base.ours.assignee:  # whoever was taken off was not the owner
            return Outcome.PUSH if we_changed else None
    if they_changed:
        return Outcome.CONFLICT if we_changed else Outcome.PULL
    return Outcome.PUSH


def first_base(now: Sides) -> Sides:
    """The base for an issue that existed before its link. Merging from it writes nothing to the issue.

    The todo takes an assignee and a date if it has none, and is closed if the issue is.
    """
    lacking: list[SyncedField] = [field for field in ("assignee", "due") if getattr(now.ours, field) is None]
    lacking += ["status"] if now.ours.status is Status.OPEN else []
    return Sides(now.ours, copied(now.theirs, now.ours, lacking))


def after_unconfirmed_write(base: Sides, sent: IssueFields, found: IssueFields) -> Sides:
    """The base with those fields of a write that turn out to have arrived. `sent` is `base.ours` as it would be."""
    arrived = [
        field
        for field in differing(base.ours, sent)
        if field in differing(base.theirs, found) and _could_be_kept_as(field, sent, found)
    ]
    return base.updated(Sides(sent, found), arrived)


def _could_be_kept_as(field: SyncedField, sent: IssueFields, found: IssueFields) -> bool:
    if field == "status":  # a workflow may have only one way to close
        return (sent.status is Status.OPEN) == (found.status is Status.OPEN)
    if field == "title":
        whole, kept = (" ".join(fields.title.split()) for fields in (sent, found))
        return whole == kept or (kept.endswith("…") and whole.startswith(kept.removesuffix("…")))
    return getattr(found, field) in (getattr(sent, field), None)


def differing(one: IssueFields, other: IssueFields) -> list[SyncedField]:
    return [field for field in FIELDS if getattr(one, field) != getattr(other, field)]


def copied(target: IssueFields, source: IssueFields, fields: Iterable[SyncedField]) -> IssueFields:
    return replace(target, **{str(field): getattr(source, field) for field in fields})
