"""Removes one person's words from todos, changes and proposals."""

from collections.abc import Collection
from dataclasses import dataclass, field, replace
from itertools import filterfalse
from typing import Any

from domain.changes import Change
from domain.extraction import Note
from domain.proposals import Proposal, ProposalState, Suggestion
from domain.todos import QUOTING, Evidence, Todo


@dataclass
class Redaction:
    """Removes a person's quotations. An approved todo stays; an unapproved one that rests on them goes whole."""

    accounts: Collection[str]
    keys: Collection[str]  # of their events
    approved: Collection[str]  # the ids of todos
    withdrawn: dict[str, set[str]] = field(default_factory=dict)  # the titles of each todo that went, by its id
    cleared: set[tuple[str, str]] = field(default_factory=set)  # a todo's id, and a text or account that it lost
    lost_notes: list[Note] = field(default_factory=list)

    def is_theirs(self, cited: Evidence) -> bool:
        return cited.speaker in self.accounts or cited.actor in self.accounts or cited.key in self.keys

    def todo(self, todo: Todo) -> Todo:
        kept: dict[str, Any] = {name: tuple(filterfalse(self.is_theirs, getattr(todo, name))) for name in QUOTING}
        if any(map(self.is_theirs, todo.evidence)):  # which of the cited messages a text retells is not recorded
            self.cleared |= {(todo.id, text) for text in (todo.blocker, todo.note, *todo.links) if text}
            todo = todo.without_retelling()
        if todo.requester and todo.requester in self.accounts:
            self.cleared.add((todo.id, todo.requester))
            todo = replace(todo, requester=None)
        return replace(todo, **kept)

    def unapproved(self, change: Change) -> Change | None:
        """An unapproved change without their words. None if they raised it, or nobody else's words support it."""
        todo = change.after
        if todo.id not in self.approved and any(map(self.is_theirs, todo.evidence[:1])):
            self.withdrawn.setdefault(todo.id, set()).add(todo.title)
            return None
        if change.evidence and all(map(self.is_theirs, change.evidence)):
            return None
        return self._change(change)

    def proposal(self, proposal: Proposal) -> Proposal:
        is_approved = proposal.state in (ProposalState.APPROVED, ProposalState.RELEASED)
        taken = {change.id for change in proposal.approvable} if is_approved else set()
        changes = (self._change(c) if c.id in taken else self.unapproved(c) for c in proposal.changes)
        lost = [note for note in proposal.notes if any(map(self.is_theirs, note.evidence))]
        self.lost_notes += lost
        return replace(
            proposal,
            changes=tuple(filter(None, changes)),
            overdue=tuple(map(self.todo, proposal.overdue)),
            carried=tuple(map(self.todo, proposal.carried)),
            notes=tuple(note for note in proposal.notes if note not in lost),
            held=tuple(
                replace(h, because=None) if h.because and self.is_theirs(h.because) else h for h in proposal.held
            ),
            suggestions=tuple(filter(None, map(self._suggestion, proposal.suggestions))),
        )

    def _suggestion(self, suggestion: Suggestion) -> Suggestion | None:
        """A suggestion is too weak to stand without some of its evidence, so it goes if it cites them at all."""
        if any(map(self.is_theirs, suggestion.change.evidence)):
            return None
        change = self.unapproved(suggestion.change)
        return replace(suggestion, change=change) if change else None

    def _change(self, change: Change) -> Change:
        if any(map(self.is_theirs, change.evidence)):  # a finding may repeat the words that it is about
            findings = tuple(replace(finding, value="…") for finding in change.findings)
            change = replace(change, findings=findings, doubt=change.doubt and replace(change.doubt, value="…"))
        return replace(change, before=change.before and self.todo(change.before), after=self.todo(change.after))


def without_examples(proposal: Proposal, labels: Collection[str]) -> Proposal:
    """The proposal without the examples, such as "T-12 Send the budget", that name these todos or memories."""
    remarks = (
        replace(remark, examples=tuple(text for text in remark.examples if text.split()[0] not in labels))
        for remark in proposal.look_back
    )
    return replace(proposal, look_back=tuple(remarks))
