"""Gathers an extractor's input for some events: earlier messages, known todos and memories."""

from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import replace
from datetime import timedelta

from agent.memory.recall import for_week
from domain.changes import Change
from domain.events import Event
from domain.extraction import Week
from domain.proposals import projected
from domain.reactions import Reaction
from domain.todos import Todo
from pipelines.core.app import TeamTransaction
from pipelines.core.team_memory import remembered
from pipelines.todos.groups import members_of
from pipelines.todos.pending import pending_changes
from pipelines.todos.reposts import without_reposts
from storage import events, todos
from storage.reactions import MessageId

CONTEXT_TIME = timedelta(days=4)  # Monday's "ok" may answer Friday's request
CONTEXT_EVENTS = 500
RECENTLY_CLOSED = timedelta(days=30)


def week_of(
    tx: TeamTransaction,
    fresh: Sequence[Event],
    known: Iterable[Todo] | None = None,
    reactions: Mapping[MessageId, Sequence[Reaction]] | None = None,
    drafted: Sequence[Change] = (),
) -> Week:
    """The extractor's input for `fresh` events and `reactions`, which may be to earlier messages.

    Its todos are `known`, or else the ledger with all pending changes and then the `drafted` ones.
    """
    reactions = reactions or {}
    earlier, _ = without_reposts(tx, _earlier_events(tx, fresh, reactions))
    fresh, reposted = without_reposts(tx, fresh)
    earlier = _with_reactions(_in_order([*earlier, *reposted], without=fresh), reactions)
    fresh = _with_reactions(fresh, reactions)
    if not (news := [*fresh[:1], *(event for event in earlier if event.reactions)]):
        return Week(tx.team, tx.roster, ())
    if known is None:
        since = min(event.time for event in (*news, *reposted)) - RECENTLY_CLOSED
        ledger = todos.open_or_heard_since(tx.session, tx.team.name, since)
        known = projected(ledger, (*pending_changes(tx), *drafted)).values()
    linked = [_with_current_owner(tx, todo) for todo in known]
    entries = remembered(tx)
    recalled, rules = for_week(entries, fresh), [memory for memory in entries if memory.rule]
    members = members_of(tx, {event.chat for event in (*earlier, *fresh)}, min(event.time for event in news))
    return Week(tx.team, tx.roster, fresh, earlier, linked, tx.view.chats, recalled, rules, members=members)


def _with_reactions(said: Sequence[Event], reactions: Mapping[MessageId, Sequence[Reaction]]) -> list[Event]:
    given = ((event, reactions.get((event.chat, event.message))) for event in said)
    return [replace(event, reactions=tuple(its)) if its else event for event, its in given]


def _with_current_owner(tx: TeamTransaction, todo: Todo) -> Todo:
    """The todo with its owners' current ids, since accounts may have been linked after it was stored."""
    owners = tuple(map(tx.roster.id_of, todo.owners))
    if owners == todo.owners:
        return todo
    return replace(todo, done_by=tuple(filter(None, map(tx.roster.id_of, todo.done_by)))).with_owners(owners)


def _earlier_events(tx: TeamTransaction, fresh: Sequence[Event], reacted_to: Collection[MessageId]) -> list[Event]:
    team = tx.team.name
    at_hand = {(event.chat, event.message) for event in fresh if not event.part}
    wanted = {(event.chat, event.reply_to) for event in fresh if event.reply_to}
    wanted |= {(event.chat, event.message) for event in fresh if event.part} | set(reacted_to)
    start = fresh[0].time if fresh else None
    found = events.latest(tx.session, team, start - CONTEXT_TIME, start, CONTEXT_EVENTS) if start else []
    found += events.of_messages(tx.session, team, wanted - at_hand)
    answered = {(e.chat, e.reply_to) for e in found if e.reply_to and (e.chat, e.message) in reacted_to}
    found += events.of_messages(tx.session, team, answered)  # a request may say "you" to their author
    return _in_order(found, without=fresh)


def _in_order(found: Iterable[Event], without: Iterable[Event]) -> list[Event]:
    keys = {event.key for event in without}
    return sorted({e.key: e for e in found if e.key not in keys}.values(), key=lambda event: event.time)
