"""Runs the extractor on a team's unread messages, and says what was and was not read."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from agent.weekly_run import extract_and_check
from domain.errors import WeekloopError
from domain.events import platform_of
from domain.extraction import Caveat, Extraction
from domain.proposals import Coverage
from pipelines.core.app import App, TeamTransaction
from pipelines.core.digest_request import DigestRequest
from pipelines.todos.extractor_input import week_of
from storage import attachments, chats, events, proposals, reactions
from storage.events import StoredEvent
from storage.proposals import SetAside


class MessagesChangedError(WeekloopError):
    """Messages were edited, deleted or digested by another run while this one read them."""


@dataclass(frozen=True, slots=True)
class ChatReading:
    messages: Sequence[StoredEvent]  # and reactions
    extraction: Extraction
    coverage: Coverage


def read_unread(app: App, team: str, request: DigestRequest) -> ChatReading:
    """Extract changes from the messages not yet digested. Nothing is written."""
    with app.transaction(team, write=False) as tx:
        fresh = events.undigested(tx.session, team, request.since, request.until)
        said = [stored.event for stored in fresh]
        answers = reactions.undigested(tx.session, team, said, request.until)
        week = week_of(tx, said, reactions=reactions.by_message(answers))
        rejected = proposals.changes_set_aside(tx.session, team, SetAside.REJECTED)
        coverage = replace(_coverage(tx, request, fresh), reactions=len(answers))
    # This may take minutes, so no transaction is open: people go on pressing buttons meanwhile.
    return ChatReading([*fresh, *answers], extract_and_check(week, app.extractor(team), rejected), coverage)


def mark_read(tx: TeamTransaction, reading: ChatReading, *, live: bool) -> Coverage:
    """Mark the messages as digested, and return the full coverage. Raises OvertakenError if they have changed."""
    if events.mark_digested(tx.session, reading.messages) != len(reading.messages):
        raise MessagesChangedError("The messages kept changing while they were read. Run the digest again.")
    caveats = (*(_platform_caveats(tx) if live else ()), *reading.coverage.caveats, *reading.extraction.caveats)
    return replace(reading.coverage, caveats=caveats, usage=reading.extraction.usage)


def _coverage(tx: TeamTransaction, request: DigestRequest, fresh: Sequence[StoredEvent]) -> Coverage:
    team = tx.team.name
    if request.since or request.until:
        messages = set(events.message_ids(tx.session, team, request.since, request.until))
    else:
        messages = {(stored.event.chat, stored.event.message) for stored in fresh if not stored.event.part}
    # An export ends with its last message, however long ago that was.
    last = [] if request.live else events.latest(tx.session, team, None, None, 1)
    end = request.until or (last[0].time if last else tx.now)
    unread = attachments.unread_reasons(tx.session, team, messages)
    why = Counter(reason or tx.say("not_read_yet") for reason in unread).most_common(1)
    return Coverage(
        start=request.since or (fresh[0].event.time if fresh else end),
        end=end,
        messages=len(messages),
        chats=len({tx.resolve_chat(chat) for chat, _ in messages}),
        unread=len(unread),
        why_unread=why[0][0] if why else "",
        caveats=request.caveats,
    )


def _platform_caveats(tx: TeamTransaction) -> Iterator[Caveat]:
    """The reasons why the platforms could not deliver some of the team's messages. A gap is reported once."""
    troubles = chats.troubles(tx.session)
    for platform in dict.fromkeys(map(platform_of, tx.team.watch)):
        if platform in troubles:
            yield troubles[platform]
    yield from (replace(troubles[chat], chat=chat) for chat in tx.team.watch if chat in troubles)
    for since, until in chats.take_gaps(tx.session, tx.team.name):
        days = (tx.view.day_of(moment) for moment in (since, until))
        yield Caveat("gap", " – ".join(dict.fromkeys(days)))
