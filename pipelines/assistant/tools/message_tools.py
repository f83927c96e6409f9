"""The look-ups about what was said: `search_messages` and `read_thread`."""

from datetime import UTC, date, datetime, timedelta

from agent.language.search_words import Query
from agent.tools.catalogue import HERE, ReadThread, SearchMessages
from domain.answers import ErrorCode, ToolData, ToolError
from domain.events import Event
from pipelines.assistant import ranked_search
from pipelines.assistant.tools.lookup import Lookup, period_note, read_period
from storage import conversations, events, search
from storage.conversations import MessageFilter

HITS_RETURNED = 12
WITH_REPLIES = 4  # the best hits
MESSAGES_RETURNED = 40
THREAD_OPENING = 10  # of a longer thread, these first messages are returned with the last ones
MESSAGES_SCANNED = 2000  # the latest that meet a filter; older ones are found only through the index


def search_messages(lookup: Lookup, tool: SearchMessages) -> ToolData:
    wanted, days = _filter(lookup, tool), period_note(tool.since, tool.until)
    if not tool.words:
        found = lookup.visibility.latest_messages(wanted, MESSAGES_SCANNED)
        note = f"These are the latest {MESSAGES_RETURNED}. Narrow the dates to see more."
        return _data(lookup, found[-MESSAGES_RETURNED:], days + note * (len(found) > MESSAGES_RETURNED))
    hits = list(filter(wanted.matches, ranked_search.messages_about(lookup.visibility, tool.words)))
    if wanted != MessageFilter():  # the index stops at its latest matches, which the filter may all leave out
        scanned = lookup.visibility.latest_messages(wanted, MESSAGES_SCANNED)[::-1]
        hits = ranked_search.among(list(dict.fromkeys([*scanned, *hits])), tool.words, lambda event: event.text)
    shown: list[Event] = []
    for rank, hit in enumerate(hits[:HITS_RETURNED]):
        shown += [hit, *(ranked_search.replies_to(lookup.tx, hit) if rank < WITH_REPLIES else ())]
    note = "More messages match. Narrow the search to see them." * (len(hits) > HITS_RETURNED)
    return _data(lookup, shown, days + note, Query.of(tool.words))


def read_thread(lookup: Lookup, tool: ReadThread) -> ToolData:
    """A message's whole thread in order. Where nobody replied in a thread, the messages around it."""
    session, team = lookup.tx.session, lookup.tx.team.name
    if (message := _message(lookup, tool.message)) is None or not lookup.visibility.may_quote(message.chat):
        return ToolData()
    found = conversations.thread_of(session, team, message)
    if all(event.message == message.message for event in found):
        near = ranked_search.STRAIGHT_AFTER
        around = MessageFilter((message.chat,), since=message.time - near, until=message.time + near)
        found = conversations.latest(session, team, around, MESSAGES_SCANNED)
    found = search.without_requests(session, found)
    if (left_out := len(found) - MESSAGES_RETURNED) <= 0:
        return _data(lookup, found)
    note = f"{left_out} messages after the first {THREAD_OPENING} are left out. search_messages finds them."
    return _data(lookup, found[:THREAD_OPENING] + found[THREAD_OPENING + left_out :], note)


def _message(lookup: Lookup, ref: str) -> Event | None:
    if ref.casefold() == HERE:
        return lookup.request.event
    if (key := lookup.refs.key_of(ref.strip("[]").upper())) is None:
        raise ToolError(ErrorCode.BAD_ARGUMENTS, f'message: give a ref that a tool returned, such as S3, or "{HERE}".')
    chat, message, _ = key.split("/", 2)
    return next(iter(events.of_messages(lookup.tx.session, lookup.tx.team.name, [(chat, message)])), None)


def _filter(lookup: Lookup, tool: SearchMessages) -> MessageFilter:
    tx, period = lookup.tx, read_period(tool.since, tool.until)
    if (speaker := lookup.person(tool.speaker)) is None and tool.speaker:
        raise tx.decline("bad_owner", name=tool.speaker[:60])

    def midnight(day: date) -> datetime:
        return tx.team.midnight(day).astimezone(UTC)

    named = set(map(tx.resolve_chat, lookup.chats(tool.chat)))
    return MessageFilter(
        (*named, *(old for old, new in tx.moves.items() if new in named)) if named else None,
        tx.roster.accounts_of(speaker) if speaker else None,
        midnight(period.first) if period and tool.since else None,
        midnight(period.last + timedelta(days=1)) if period and tool.until else None,
    )


def _data(lookup: Lookup, found: list[Event], note: str = "", query: Query | None = None) -> ToolData:
    return ToolData(tuple(lookup.message_source(event, query) for event in dict.fromkeys(found) if event.text), note)
