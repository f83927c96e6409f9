"""Runs the extractor on a team's unread messages, and says what was and was not read."""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from datetime import datetime, timedelta

from agent.weekly_run import extract_and_check
from domain.drafts import Draft, Numbering, joined
from domain.errors import WeekloopError
from domain.events import platform_of
from domain.extraction import Caveat, Extraction
from domain.proposals import Coverage
from pipelines.core.app import App, TeamTransaction
from pipelines.core.digest_request import DigestRequest
from pipelines.todos.draft import current_draft, has_unread
from pipelines.todos.extractor_input import week_of
from pipelines.tracker import trouble
from storage import attachments, chats, drafts, events, proposals, reactions, skipped_messages
from storage.events import StoredEvent
from storage.proposals import SetAside

ZONE_ERROR = timedelta(days=1)  # by which an export's times are off at most, if read in the wrong zone
HARMLESS_CAVEATS = frozenset({"late", "model_thrifty"})  # these do not mean that anything went unread


class MessagesChangedError(WeekloopError):
    """Messages were edited, deleted or digested by another run while this one read them."""


@dataclass(frozen=True, slots=True)
class ChatReading:
    messages: Sequence[StoredEvent]  # and reactions; those that the draft has read too
    draft: Draft | None  # that the extraction follows; None when a period was asked for, which the draft may exceed
    extraction: Extraction
    coverage: Coverage


def read_unread(app: App, team: str, request: DigestRequest) -> ChatReading:
    """Extract changes from the messages that neither a digest nor the draft has settled. Nothing is written."""
    with app.transaction(team, write=False) as tx:
        draft = None if request.since or request.until else _base(app, tx)
        fresh, reacted = _undigested(tx, request.since, request.until)
        base = draft or Draft()
        extract = prepare(app, tx, base, _not_settled(base, fresh), _not_settled(base, reacted))
        coverage = replace(_coverage(tx, request, fresh), reactions=len(reacted))
    return ChatReading([*fresh, *reacted], draft, extract(), coverage)


def mark_read(tx: TeamTransaction, reading: ChatReading, *, live: bool) -> tuple[Extraction, Coverage]:
    """Mark the messages as digested and empty the draft. Returns the findings and the coverage of the whole period.

    Raises MessagesChangedError if the messages have changed.
    """
    base = reading.draft or Draft()
    draft = current_draft(tx) if reading.draft else Draft()
    if base.settled.versions == draft.whole.versions:
        draft = draft.all_settled
    is_same = (base.issued, base.settled.versions) == (draft.issued, draft.settled.versions)
    if not is_same or events.mark_digested(tx.session, reading.messages) != len(reading.messages):
        raise MessagesChangedError("The messages kept changing while they were read. Run the digest again.")
    found = joined(draft.settled.found, Numbering(draft, tx.next_todo_id).numbered(reading.extraction))
    if reading.draft:
        drafts.save(tx.session, tx.team.name, Draft())
        drafts.set_last_read(tx.session, tx.team.name, tx.now)
    caveats = (*(_platform_caveats(tx) if live else ()), *reading.coverage.caveats, *found.caveats)
    caveats += trouble.caveats(tx)
    return found, replace(reading.coverage, caveats=caveats, usage=found.usage)


def is_incomplete(tx: TeamTransaction, request: DigestRequest, found: Extraction) -> bool:
    """Whether a digest would have to tell of anything that was not read."""
    coverage = _coverage(tx, request, _undigested(tx)[0])
    caveats = {caveat.code for caveat in (*coverage.caveats, *found.caveats, *_troubles(tx))} - HARMLESS_CAVEATS
    has_lost = chats.has_gaps(tx.session, tx.team.name) or skipped_messages.count_unreported(tx.session, tx.team.name)
    return bool(caveats or coverage.unread or trouble.caveats(tx) or has_lost)


def unsettled(tx: TeamTransaction, draft: Draft) -> tuple[list[StoredEvent], list[StoredEvent]]:
    """The messages and the reactions that neither a digest nor the draft has settled."""
    fresh, reacted = _undigested(tx)
    return _not_settled(draft, fresh), _not_settled(draft, reacted)


def prepare(
    app: App, tx: TeamTransaction, draft: Draft, said: Sequence[StoredEvent], reacted: Sequence[StoredEvent]
) -> Callable[[], Extraction]:
    """Return a function that extracts changes from what follows the settled part of the draft.

    That may take minutes, so call it once the transaction has ended: people go on pressing buttons meanwhile.
    """
    settled = draft.settled.found
    week = week_of(tx, [each.event for each in said], reactions=reactions.by_message(reacted), drafted=settled.changes)
    rejected = proposals.changes_set_aside(tx.session, tx.team.name, SetAside.REJECTED)
    return lambda: extract_and_check(
        replace(week, tokens_spent=settled.usage.tokens), app.extractor(week.team.name), rejected
    )


def _base(app: App, tx: TeamTransaction) -> Draft:
    """The draft for a digest to follow. When nothing more was said, the built-in extractor's last findings stand."""
    draft = current_draft(tx)
    if app.settings.weekloop_model or has_unread(tx, draft):
        return draft
    return draft.all_settled


def _undigested(
    tx: TeamTransaction, since: datetime | None = None, until: datetime | None = None
) -> tuple[list[StoredEvent], list[StoredEvent]]:
    fresh = events.undigested(tx.session, tx.team.name, since, until)
    return fresh, reactions.undigested(tx.session, tx.team.name, [stored.event for stored in fresh], until)


def _not_settled(draft: Draft, stored: Sequence[StoredEvent]) -> list[StoredEvent]:
    return [each for each in stored if draft.settled.versions.get(each.event.key) != each.version]


def _coverage(tx: TeamTransaction, request: DigestRequest, fresh: Sequence[StoredEvent]) -> Coverage:
    team = tx.team.name
    if request.since or request.until:
        messages = set(events.message_ids(tx.session, team, request.since, request.until))
    else:
        messages = {(stored.event.chat, stored.event.message) for stored in fresh if not stored.event.part}
    end = request.until or (tx.now if request.live else _end_of_export(tx))
    ahead = sum(each.event.time > max(end, tx.now + ZONE_ERROR) and not each.event.part for each in fresh)
    unread = attachments.unread_reasons(tx.session, team, messages)
    why = Counter(reason or tx.say("not_read_yet") for reason in unread).most_common(1)
    return Coverage(
        start=request.since or (min(fresh[0].event.time, end) if fresh else end),
        end=end,
        messages=len(messages),
        chats=len({tx.resolve_chat(chat) for chat, _ in messages}),
        unread=len(unread),
        why_unread=why[0][0] if why else "",
        caveats=request.caveats + (Caveat("future_messages", str(ahead)),) * bool(ahead),
    )


def _end_of_export(tx: TeamTransaction) -> datetime:
    """The last message's time, however long ago. Future ones count only if all are: then our clock is behind."""
    for until in (tx.now + ZONE_ERROR, None):
        if last := events.latest(tx.session, tx.team.name, None, until, 1):
            return last[0].time
    return tx.now


def _platform_caveats(tx: TeamTransaction) -> Iterator[Caveat]:
    """The reasons why the platforms could not deliver some of the team's messages. A gap is reported once."""
    yield from _troubles(tx)
    if skipped := skipped_messages.count_unreported(tx.session, tx.team.name):
        skipped_messages.mark_reported(tx.session, tx.team.name)
        yield Caveat("malformed", str(skipped))
    for since, until in chats.take_gaps(tx.session, tx.team.name):
        yield Caveat("gap", tx.view.day_range(tx.team.day_of(since), tx.team.day_of(until)))


def _troubles(tx: TeamTransaction) -> Iterator[Caveat]:
    troubles = chats.troubles(tx.session)
    for platform in dict.fromkeys(map(platform_of, tx.team.watch)):
        if platform in troubles:
            yield troubles[platform]
    yield from (replace(troubles[chat], chat=chat) for chat in tx.team.watch if chat in troubles)
