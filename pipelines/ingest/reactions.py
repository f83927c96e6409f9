"""Stores reactions as they are given and taken back, and takes a withdrawn one out of the changes that wait."""

from collections.abc import Collection, Sequence
from dataclasses import replace

from domain.changes import OWNER_BY_REACTION, UNCLEAR_REACTION, Change
from domain.events import Event, event_key
from domain.people import Roster
from domain.platforms import ReactionUpdate
from domain.reactions import Answer, Reaction
from domain.todos import Evidence, Status
from pipelines.core.app import TeamTransaction
from pipelines.ingest.admission import Admission
from pipelines.todos import proposing
from storage import events, proposals, reactions
from storage.reactions import MessageId, part_of


def add(tx: TeamTransaction, given: Sequence[tuple[MessageId, Reaction]]) -> list[Event]:
    """Store the reactions that are new, and return the events of all. One that was withdrawn stays so."""
    if not given:
        return []
    admitted = Admission(tx).admitted(reactions.as_events(tx.session, tx.team.name, given))
    events.save(tx.session, tx.team.name, admitted, tx.now)
    return admitted


def apply_updates(tx: TeamTransaction, updates: Sequence[ReactionUpdate]) -> None:
    """Store what a platform reports, which is one update for each message at most."""
    by_message = {(update.chat, update.message): update for update in updates}
    known = reactions.rows_by_message(tx.session, tx.team.name, by_message)
    added = [(message, reaction) for message, update in by_message.items() for reaction in update.added]
    given = {event.key: event for event in add(tx, added)}
    withdrawn = set()
    for message, rows in known.items():
        update = by_message[message]
        for row in rows:
            is_removed = update.complete or row.part in map(part_of, update.removed)
            if row.event.key in given:
                reactions.restore(row, given[row.event.key], update.time)
            elif is_removed and reactions.withdraw(row, update.time):
                withdrawn.add(row.event.key)
    if withdrawn:
        _withdraw_from_proposals(tx, withdrawn)


def _withdraw_from_proposals(tx: TeamTransaction, keys: Collection[str]) -> None:
    for proposal in proposals.waiting(tx.session, tx.team.name):
        changes = tuple(filter(None, (_without(change, keys, tx.roster) for change in proposal.changes)))
        suggestions = tuple(each for each in proposal.suggestions if not _citing(each.change, keys))
        if changes != proposal.changes:
            revised = replace(proposal, changes=changes, suggestions=suggestions)
            proposing.revise(tx, proposal, revised, proposal.last_actor)
        elif suggestions != proposal.suggestions:
            proposing.update(tx, proposal, replace(proposal, suggestions=suggestions))


def _without(change: Change, keys: Collection[str], roster: Roster) -> Change | None:
    """The change without these reactions and what they said. None if nothing is left of it."""
    if not (gone := _citing(change, keys)):
        return change
    after = replace(change.after, evidence=tuple(cited for cited in change.after.evidence if cited not in gone))
    if after.by_each:
        unticked = {cited.actor for cited in gone if _says_done([cited])}
        ticks = tuple(owner for owner in after.done_by if not any(roster.same(owner, each) for each in unticked))
        after = replace(after, done_by=ticks, status=after.status if ticks == after.done_by else Status.OPEN)
    if _says_done(gone) and not _says_done(replace(change, after=after).evidence):
        after = replace(after, status=Status.OPEN) if after.status is Status.DONE else after
        change = replace(change, doubt=None) if change.doubt == UNCLEAR_REACTION else change
    if after.heard_from.isdisjoint(after.owners):
        after = replace(after, accepted=False)
        if change.doubt == OWNER_BY_REACTION and not change.corrected:
            change, after = replace(change, doubt=None), replace(after, owner=None)
    change = replace(change, after=after)
    return change if change.altered or change.evidence or change.reminds else None


def _citing(change: Change, keys: Collection[str]) -> list[Evidence]:
    return [c for c in change.evidence if c.reaction and event_key(c.chat, c.message, part_of(c.reaction)) in keys]


def _says_done(evidence: Sequence[Evidence]) -> bool:
    return any(cited.reaction and cited.reaction.answer is Answer.DONE for cited in evidence)
