"""Keeps words that are posted again from being read as new: a shared message, a link to one, or the same file."""

from collections.abc import Sequence
from dataclasses import replace
from datetime import timedelta

from agent.language.deadlines import find_deadlines
from domain.events import Event, Original
from domain.platform_traits import traits_of
from domain.teams import Team
from pipelines.core.app import TeamTransaction
from storage import events

RECENT = timedelta(days=7)  # work that is shared later than this may well have been done, out of the bot's sight


def without_reposts(tx: TeamTransaction, fresh: Sequence[Event]) -> tuple[list[Event], list[Event]]:
    """The events to read, and the old words that they point to, which are only context.

    A shared message that is new to the team is read as of the time when it was written, so its deadline stays put.
    """
    shares = {event.key: event.original for event in fresh if event.original}
    skipped = _passages_seen_before(tx, fresh)
    if not shares:
        return [event for event in fresh if event.key not in skipped], []
    rows = events.rows_of(tx.session, tx.team.name, ((each.chat, each.message) for each in shares.values()))
    stored = {(row.chat, row.message) for row in rows}  # deleted and purged ones too
    context = [row.event for row in rows if row.state in events.PRESENT_STATES]
    since = min(original.time for original in shares.values())
    first_share = {each.original: each.key for each in reversed(events.shared_since(tx.session, tx.team.name, since))}
    news: list[Event] = []
    answered: dict[tuple[str, str], str] = {}
    for event in fresh:
        if (original := event.original) is None:
            news += [event] * (event.key not in skipped)
        elif (original.chat, original.message) not in stored:
            is_news = first_share.get(original, event.key) == event.key and _is_current(event, original, tx.team)
            (news if is_news else context).append(replace(event, time=min(original.time, event.time)))
        elif original.chat == event.chat:
            answered.setdefault((event.chat, event.message), original.message)
    # Words beside a link are about the linked message, as a reply's are.
    news = [
        replace(event, reply_to=parent)
        if (parent := answered.get((event.chat, event.message))) and not event.reply_to
        else event
        for event in news
    ]
    return sorted(news, key=lambda event: event.time), context


def _is_current(shared: Event, original: Original, team: Team) -> bool:
    """Whether a message is recent when it is shared, or names a day that is still to come."""
    today = shared.time.astimezone(team.zone).date()
    days = (deadline.day for deadline in find_deadlines(shared.text, original.time, team))
    return shared.time - original.time <= RECENT or any(day >= today for day in days)


def _passages_seen_before(tx: TeamTransaction, fresh: Sequence[Event]) -> set[str]:
    """The keys of the passages that the same file has already given in an earlier message."""
    further = [event for event in fresh if event.part and traits_of(event.chat).unique_file_ids]
    messages = events.of_messages(tx.session, tx.team.name, ((event.chat, event.message) for event in further))
    files = {file.id for event in messages for file in event.attachments}
    parts = {event.part for event in further if event.part.rpartition("-")[0] in files}
    first: dict[tuple[str, str], str] = {}
    passages = events.with_parts(tx.session, tx.team.name, parts)
    return {each.key for each in passages if first.setdefault((each.part, each.text), each.key) != each.key}
