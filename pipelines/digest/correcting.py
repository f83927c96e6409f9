"""Applies a reviewer's corrections to a proposal, all or none, and says in one line what was done."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace

from agent.perception.corrections import read_corrections
from domain.corrections import Correction, CorrectionKind, TypedCorrections
from domain.events import Event
from domain.excerpts import shortened
from domain.proposals import Proposal
from pipelines.cards.details import how_often
from pipelines.cards.view import dotted
from pipelines.core.app import TeamTransaction
from pipelines.digest import issue_choices, review

MAX_SUMMARY = 1500  # characters


def read(tx: TeamTransaction, proposal: Proposal, said: Event) -> TypedCorrections | None:
    """The corrections that a message makes to a proposal. None for an ordinary remark."""
    said = replace(said, time=review.reference_time(tx, proposal))
    return read_corrections(said, tx.team, tx.roster, proposal.with_buttons)


def apply_typed(tx: TeamTransaction, proposal: Proposal, typed: TypedCorrections, actor: str) -> tuple[Proposal, str]:
    """Like `apply`, but declines what was not understood in full, and any number that the digest does not show."""
    if misreading := typed.misreading:
        words = shortened(misreading.words, 60)
        raise tx.decline(misreading.code, name=words, text=words)
    shown = {*proposal.with_buttons, *(todo.id for todo in proposal.carried)}
    for correction in typed.corrections:
        # Like the Merge button, a merge may go into any todo of the ledger.
        named = correction.items[:1] if correction.kind is CorrectionKind.MERGE else correction.items
        if unknown := [item for item in named if item not in shown]:
            raise tx.decline("not_in_proposal", todo=unknown[0])
    return apply(tx, proposal, typed.corrections, actor)


def apply(
    tx: TeamTransaction, proposal: Proposal, corrections: Iterable[Correction], actor: str
) -> tuple[Proposal, str]:
    """Return the revised proposal, and a line that says what was done. After a DeclinedError, roll back."""
    corrector = _Corrector(tx, proposal, actor)
    done = [line for correction in corrections for line in corrector.apply(correction)]
    return corrector.proposal, shortened(dotted(done), MAX_SUMMARY)


class _Corrector:
    def __init__(self, tx: TeamTransaction, proposal: Proposal, actor: str) -> None:
        self._tx, self.proposal, self._actor = tx, proposal, actor
        self._taken: dict[str, str] = {}  # the todo that each suggestion has become

    def apply(self, correction: Correction) -> Iterator[str]:
        if correction.kind is CorrectionKind.DROP:
            yield from self._drop([self._taken.get(item, item) for item in correction.items])
            return
        yield from self._take(item for item in correction.items if _is_suggestion(item) and item not in self._taken)
        todos = [self._taken.get(item, item) for item in correction.items]
        match correction.kind:
            case CorrectionKind.KEEP:
                yield from self._keep([item for item in correction.items if not _is_suggestion(item)])
            case CorrectionKind.EDIT:
                yield from self._edit(todos, correction)
            case CorrectionKind.MERGE:
                self.proposal = review.merge(self._tx, self.proposal, todos[0], todos[1], self._actor)
                twin, into = reversed(todos) if self.proposal.change(todos[0]) else todos
                yield self._tx.say("corrected_merged", todo=twin, into=into)
            case CorrectionKind.TAKE:
                if others := [item for item in correction.items if not _is_suggestion(item)]:
                    raise self._tx.decline("not_a_suggestion", todo=others[0])
            case _:
                yield from self._choose_issues(todos, correction)

    def _choose_issues(self, todos: Sequence[str], correction: Correction) -> Iterator[str]:
        tx, typed = self._tx, correction.values.get("issue", "")
        for todo in todos:
            self.proposal = issue_choices.choose(tx, self.proposal, todo, correction.kind, self._actor, typed)
        issue = review.change_to(tx, self.proposal, todos[0]).after.issue
        yield from self._said(f"corrected_{correction.kind}", todos, key=issue.key if issue else "")

    def _take(self, labels: Iterable[str]) -> Iterator[str]:
        for label in labels:
            self.proposal, self._taken[label] = review.take(self._tx, self.proposal, label, self._actor)
            yield self._tx.say("corrected_taken", label=label, todo=self._taken[label])

    def _drop(self, items: Sequence[str]) -> Iterator[str]:
        todos, stale = [item for item in items if not _is_suggestion(item)], self.proposal.stale_todos
        for todo in todos:
            self.proposal = review.drop(self._tx, self.proposal, todo, self._actor)
        yield from self._said("corrected_dropped", (todo for todo in todos if todo not in stale))
        yield from self._said("corrected_cancelled", (todo for todo in todos if todo in stale))
        yield from self._said("corrected_left_out", filter(_is_suggestion, items))

    def _keep(self, todos: Sequence[str]) -> Iterator[str]:
        dropped = self.proposal.dropped
        for todo in todos:
            self.proposal = review.keep(self._tx, self.proposal, todo, self._actor)
        yield from self._said("corrected_put_back", (todo for todo in todos if todo in dropped))
        yield from self._said("corrected_kept", (todo for todo in todos if todo not in dropped))

    def _edit(self, todos: Sequence[str], correction: Correction) -> Iterator[str]:
        tx, view = self._tx, self._tx.view.at(self.proposal.as_of)
        for todo in todos:
            self.proposal = review.edit(tx, self.proposal, todo, correction.values, self._actor)
        after = review.change_to(tx, self.proposal, todos[0]).after
        shown = {
            "title": view.say("quoted", words=after.title),
            "owner": view.owners(after),
            "due": view.deadline(after),
            "due_time": view.deadline(after),
            "repeats": how_often(view, after.repeats) if after.repeats else tx.say("no_longer_repeats"),
            "urgent": tx.say("urgent" if after.urgent else "no_longer_urgent"),
        }
        values = tx.say("comma").join(text for name, text in shown.items() if name in correction.values)
        yield from self._said("corrected_edited", todos, values=values)

    def _said(self, key: str, todos: Iterable[str], /, **values: str) -> Iterator[str]:
        if listed := self._tx.say("list_gap").join(todos):
            yield self._tx.say(key, todos=listed, **values)


def _is_suggestion(item: str) -> bool:
    return item.startswith("P-")
