"""A team's own approved digests as cases: the stored messages are read again, against what people approved.

Memory is left out, for it was learned from these very corrections and would give the answers away.
"""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from datetime import timedelta

from agent.language.terms import approx_word_count, terms_of, verb_terms
from agent.language.tokens import HAN
from domain.changes import Change
from domain.errors import InputError
from domain.events import Event
from domain.extraction import Extraction, Week
from domain.proposals import Coverage, Proposal, ProposalState, projected
from domain.todos import Todo
from pipelines.cards.digest import period
from pipelines.core.app import App, TeamTransaction
from pipelines.evaluation.case_files import Case, Label, LabelledState
from pipelines.evaluation.scoring import Score, score
from pipelines.todos.extractor_input import week_of
from storage import events, people, proposals, search
from storage.batches import batched

MAX_WEEKS = 12  # the latest; with a model, each is paid for
MAX_EVENTS = 100_000
SOURCE_OVERLAP = 0.5  # of a title's words, for a message to count as the source of a todo added by hand

_WORD = re.compile(rf"(?=([{HAN}]{{2}}))|([^\W_{HAN}]+)")


@dataclass(frozen=True, slots=True)
class ReviewedWeek:
    case: Case
    week: Week


def reviewed_weeks(app: App, team: str) -> list[ReviewedWeek]:
    with app.transaction(team, write=False) as tx:
        weeks = list(_weeks(tx))
    if not weeks:
        raise InputError(
            "There is no approved digest whose messages are still stored. Approve one first, or check --db and --team."
        )
    return weeks


def score_review(reviewed: ReviewedWeek, extraction: Extraction) -> Score:
    changes = [change for change in extraction.changes if _counts(change)]
    listed = [
        replace(_with_new_evidence(change), id=change.id or f"new {number}") for number, change in enumerate(changes)
    ]
    return score(reviewed.case, [{todo.id: todo for todo in listed}])


def _weeks(tx: TeamTransaction) -> Iterator[ReviewedWeek]:
    released = proposals.in_state(tx.session, tx.team.name, ProposalState.RELEASED)
    digests = [(proposal, proposal.coverage) for proposal in released if proposal.coverage and not proposal.asked_by]
    roster = people.roster(tx.session, tx.team)
    seen: set[str] = set()
    for proposal, coverage in digests[-MAX_WEEKS:]:
        if not (read := [event for event in _events(tx, proposal, coverage) if event.key not in seen]):
            continue
        seen.update(event.key for event in read)
        week = replace(week_of(tx, read, _known(proposal, released)), roster=roster, memories=(), rules=())
        labels = tuple(_label(tx, change, read) for change in proposal.approvable if _counts(change))
        name = period(tx.view, coverage)
        yield ReviewedWeek(Case(name, "your reviews", tx.team, roster, (tuple(read),), labels, partial=False), week)


def _events(tx: TeamTransaction, proposal: Proposal, coverage: Coverage) -> list[Event]:
    # An export's period ends on its last message; one given by --until ends before midnight.
    is_cut = coverage.end == tx.team.midnight(tx.team.day_of(coverage.end))
    end = coverage.end if proposal.live or is_cut else coverage.end + timedelta(microseconds=1)
    stored = events.latest(tx.session, tx.team.name, coverage.start, end, MAX_EVENTS)
    return [event for batch in batched(stored) for event in search.without_requests(tx.session, batch)]


def _known(proposal: Proposal, released: Sequence[Proposal]) -> list[Todo]:
    """The list as it stood: as the digest showed it, and where that was cut short, as earlier digests left it."""
    known = {}
    if proposal.carried_count > len(proposal.carried):
        known = projected((), (c for earlier in released if earlier.id < proposal.id for c in earlier.approvable))
    shown = (*proposal.overdue, *proposal.carried, *(change.before for change in proposal.changes if change.before))
    return list((known | {todo.id: todo for todo in shown}).values())


def _counts(change: Change) -> bool:
    """Not a mere mention, nor a reviewer's own change to a todo that the week said nothing about."""
    return bool(change.altered) and not change.findings and (change.before is None or bool(change.evidence))


def _with_new_evidence(change: Change) -> Todo:
    """Only this week's messages can show that a change was found."""
    return replace(change.after, evidence=change.evidence)


def _label(tx: TeamTransaction, change: Change, read: Sequence[Event]) -> Label:
    todo = change.after
    if change.evidence:
        keys = {cited.key for cited in change.evidence}
        sources = [event for event in read if event.key in keys]
    else:
        wanted = terms_of(todo.title)
        sources = [
            event
            for event in read
            if approx_word_count(wanted & terms_of(event.text)) > SOURCE_OVERLAP * approx_word_count(wanted)
        ]
    state = LabelledState(tx.roster.id_of(todo.owner), todo.due, todo.status)
    # No extractor can find what the stored chat does not hold.
    return Label(todo.title, _keywords(todo.title), frozenset(e.message for e in sources), (state,), not sources)


def _keywords(title: str) -> tuple[str, ...]:
    words = [pair or word for pair, word in _WORD.findall(title)]
    significant = [word for word in words if terms_of(word)]
    opens_with_verb = len(significant) > 1 and terms_of(significant[0]) <= verb_terms()
    return tuple(significant[opens_with_verb:] or [title])
