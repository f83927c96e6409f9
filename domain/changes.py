"""Changes to todos, and how they combine with each other and with edits made meanwhile."""

from dataclasses import dataclass, replace
from enum import StrEnum

from domain.todos import CHANGEABLE, NOT_BLOCKED, OWNERSHIP, RETELLING, Evidence, Status, Todo

SURE = 0.6  # below this confidence a change needs a decision

Differences = dict[str, tuple[str | None, str | None]]  # each altered field's old and new value, as text


class ChangeKind(StrEnum):
    NEW = "new"
    UPDATED = "updated"
    DONE = "done"
    CANCELLED = "cancelled"
    NONE = "none"  # restated: more evidence, nothing else


@dataclass(frozen=True, slots=True)
class Finding:
    """What a validator found wrong. The code is a key of the message catalogue."""

    code: str
    value: str = ""


UNCLEAR_REACTION = Finding("unclear_reaction")
OWNER_BY_REACTION = Finding("owner_by_reaction")
ISSUE_TAKEN, SEVERAL_ISSUES = "issue_taken", "several_issues"  # the codes of doubts about a todo's issue
ASSIGNED_IN_TRACKER = "assigned_in_tracker"  # a Finding's code; its value is the tracker's name


@dataclass(frozen=True, slots=True)
class Change:
    """One todo as it was and as it should be. Work raised and finished in one period is one change."""

    before: Todo | None
    after: Todo
    confidence: float = 1.0
    findings: tuple[Finding, ...] = ()  # while there are any, the change cannot enter the ledger
    corrected: bool = False  # a person has edited it
    doubt: Finding | None = None  # why it needs a decision although it is valid
    reminds: bool = False  # its owner is to be told even if nothing is altered

    @property
    def id(self) -> str:
        return self.after.id

    @property
    def evidence(self) -> tuple[Evidence, ...]:
        """The evidence that this change adds to the todo."""
        known = self.before.evidence if self.before else ()
        return tuple(cited for cited in self.after.evidence if cited not in known)

    @property
    def altered(self) -> tuple[str, ...]:
        if self.before is None:
            return CHANGEABLE
        return tuple(name for name in CHANGEABLE if getattr(self.before, name) != getattr(self.after, name))

    @property
    def differences(self) -> Differences:
        """What the history keeps. Erasure does not reach it, so chat text and the requester are left out."""
        kept = (name for name in self.altered if name not in (*RETELLING, "requester"))
        texts = {name: (_as_text(self.before, name), _as_text(self.after, name)) for name in kept}
        return {name: pair for name, pair in texts.items() if any(pair) or name in ("title", "owner", "due")}

    @property
    def kind(self) -> ChangeKind:
        if "status" in self.altered and not self.after.is_open:
            return ChangeKind(self.after.status.value)
        if self.before is None:
            return ChangeKind.NEW
        return ChangeKind.UPDATED if self.altered else ChangeKind.NONE

    @property
    def blocks(self) -> bool:
        """Whether it reports the todo as blocked."""
        return self.after.blocked and not (self.before and self.before.blocked)

    @property
    def links_issue(self) -> bool:
        """Whether it gives the todo an existing issue."""
        return self.after.issue is not None and not (self.before and self.before.issue)

    @property
    def reassigns(self) -> bool:
        return not OWNERSHIP.isdisjoint(self.altered)

    @property
    def tells_new_owner(self) -> bool:
        """Whether it asks to send the todo to an owner whom the tracker has already put in the ledger."""
        return self.doubt is not None and self.doubt.code == ASSIGNED_IN_TRACKER

    @property
    def answers_reminder(self) -> bool:
        """Whether a reminder of the todo as it was would ignore what people have said."""
        is_handed_over = self.reassigns and set(self.before.owners if self.before else ()).isdisjoint(self.after.owners)
        return self.blocks or is_handed_over or not {"status", "due"}.isdisjoint(self.altered)

    @property
    def excused(self) -> set[str]:
        """Those of several owners who have ticked their own or given it up, and need no reminder."""
        return set(self.before.waiting_for) - set(self.after.waiting_for) if self.before else set()

    @property
    def needs_decision(self) -> bool:
        return bool(self.findings) or self.doubt is not None or self.confidence < SURE

    def applied_to(self, current: Todo | None) -> Todo:
        """The todo after this change. Only the altered fields are set, so that other edits made meanwhile survive."""
        if current is None:
            return self.after
        fields = {name: getattr(self.after, name) for name in self.altered}
        if "owner" in fields:
            fields = {**NOT_BLOCKED, **fields, "accepted": self.after.accepted}
        elif self.after.accepted and current.owner == self.after.owner:
            fields["accepted"] = True
        if not fields.get("blocked", True) or fields.get("status", Status.OPEN) is not Status.OPEN:
            fields |= NOT_BLOCKED
        # The link to a tracker is no news about the work, so `altered` leaves it out.
        if self.before and self.after.issue and not (self.before.issue or current.issue):
            fields["issue"] = self.after.issue
        if self.before and self.after.to_tracker != self.before.to_tracker:
            fields["to_tracker"] = self.after.to_tracker
        added = tuple(cited for cited in self.evidence if cited not in current.evidence)
        todo = replace(current, **fields, evidence=current.evidence + added, carried=0)
        return self._with_ticks(todo, current) if self.reassigns or "done_by" in fields else todo

    def _with_ticks(self, todo: Todo, current: Todo) -> Todo:
        """Add this change's ticks to those made meanwhile. With them, or with an owner fewer, the todo may be done."""
        before, after = set(self.before.done_by if self.before else ()), set(self.after.done_by)
        ticks = (set(current.done_by) | (after - before)) - (before - after)
        return replace(todo, done_by=tuple(ticks)).with_owners(todo.owners).ticked_by(())

    def conflicts_with(self, current: Todo | None) -> bool:
        """Whether somebody has since given another value to something that this change alters."""
        if current is None or self.before is None:
            return False
        return any(
            getattr(current, name) not in (getattr(self.before, name), getattr(self.after, name))
            for name in self.altered
            if name != "done_by"  # ticks add up
        )

    def based_on(self, current: Todo) -> "Change | None":
        """This change to the todo as it is now. What a person has set since stays; None if that leaves no news."""
        if self.before is None or self.before == current:
            return self
        theirs = {name: getattr(current, name) for name in self.altered if name != "done_by"}
        theirs = {name: value for name, value in theirs.items() if value != getattr(self.before, name)}
        rebased = replace(self, before=current, after=replace(self.applied_to(current), **theirs))
        is_closed_since = self.before.is_open and not current.is_open
        return None if is_closed_since or ((theirs or "done_by" in self.altered) and not rebased.altered) else rebased

    def then(self, later: "Change") -> "Change":
        """Combine this change and a later one to the same todo into one."""
        return Change(
            self.before,
            later.applied_to(self.after),
            min(self.confidence, later.confidence),
            self.findings + later.findings,
            self.corrected or later.corrected,
            later.doubt or self.doubt,
            self.reminds or later.reminds,
        )


def _as_text(todo: Todo | None, name: str) -> str | None:
    """A field's value, with tabs between several. None if it is not set."""
    if not (value := getattr(todo, name, None)):
        return None
    return "\t".join(value) if isinstance(value, tuple) else str(value)
