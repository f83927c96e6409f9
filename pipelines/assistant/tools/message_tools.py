"""The look-ups about what was said: `search_messages` and `read_thread`."""

from collections.abc import Iterable
from dataclasses import replace

from agent.language.search_words import Query
from agent.tools.catalogue import HERE, ReadThread, SearchMessages
from domain.answers import ErrorCode, ToolData, ToolError
from domain.events import Event
from pipelines.assistant import ranked_search
from pipelines.assistant.message_filters import message_filter
from pipelines.assistant.tools.lookup import Lookup, period_note, read_period
from storage import conversations, events, search
from storage.conversations import MessageFilter

HITS_RETURNED = 12
WITH_NEIGHBOURS = 4  # the best hits; outside a thread, what was said next may be a reply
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
    query, best = Query.of(tool.words), hits[:HITS_RETURNED]
    shown, cut_short = _with_replies(lookup, best)
    data = _data(lookup, shown, query=query)
    whole = [hit for hit in best if query.matches(hit.text)]
    notes = {
        "No message has all the words; these have some. ": bool(best) and not whole,
        f"All the words are only in {_refs(lookup, whole)}. ": 0 < len(whole) < len(best),
        f"The threads of {_refs(lookup, cut_short)} hold more: use read_thread. ": bool(cut_short),
        "More messages match. Narrow the search to see them.": len(hits) > HITS_RETURNED,
    }
    return replace(data, note=days + "".join(note for note, applies in notes.items() if applies))


def _with_replies(lookup: Lookup, hits: list[Event]) -> tuple[list[Event], list[Event]]:
    """Each hit with its latest replies while there is room, and one hit of each thread that is not shown whole."""
    shown: list[Event] = []
    threads: dict[Event, list[Event]] = {}
    for rank, hit in enumerate(hits):
        known = next((thread for thread in threads.values() if hit in thread), None)
        thread = known or threads.setdefault(hit, _thread(lookup, hit))
        replies = [event for event in thread if event.time > hit.time][-ranked_search.MAX_REPLIES :]
        replies = replies or (ranked_search.replies_to(lookup.tx, hit) if rank < WITH_NEIGHBOURS else [])
        shown += [hit, *(replies if len({*shown, *hits, *replies}) <= MESSAGES_RETURNED else ())]
    return shown, [hit for hit, thread in threads.items() if any(e.text and e not in shown for e in thread)]


def _thread(lookup: Lookup, message: Event) -> list[Event]:
    session = lookup.tx.session
    return search.without_requests(session, conversations.thread_of(session, lookup.tx.team.name, message))


def _refs(lookup: Lookup, messages: Iterable[Event]) -> str:
    return " ".join(lookup.refs.ref_of(message.key) for message in messages)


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
    return message_filter(tx, lookup.chats(tool.chat), [speaker] if speaker else [], period)


def _data(lookup: Lookup, found: list[Event], note: str = "", query: Query | None = None) -> ToolData:
    return ToolData(tuple(lookup.message_source(event, query) for event in dict.fromkeys(found) if event.text), note)
