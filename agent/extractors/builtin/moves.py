"""Lists what a message might do to known work. A scorer picks among these moves."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from datetime import date, timedelta
from enum import StrEnum

from agent.extractors.builtin.closures import Report, possible_reports
from agent.extractors.builtin.context import MessageContext
from agent.extractors.builtin.known_work import Draft, WorkItem, unique
from agent.extractors.builtin.same_work import is_about_a_similar_thing, is_other_work
from domain.frames import Intent

MAX_DRAFTS = 8  # of one message that may bear on known work
SIMILAR_TITLES = 3
SAME_TALK = timedelta(minutes=30)


class Effect(StrEnum):
    ACCEPT = "accept"  # its owner agrees to it
    REFUSE = "refuse"
    TAKE = "take"  # the speaker volunteers, or takes it over
    GIVE = "give"  # the speaker hands it to someone else
    AGREE = "agree"  # it should be done, by nobody in particular
    RESTATE = "restate"
    DATE = "date"
    CANCEL = "cancel"
    FINISH = "finish"


@dataclass(frozen=True, slots=True, eq=False)
class Move:
    effect: Effect
    item: WorkItem
    draft: Draft | None = None  # the mention that does it, which then raises no new work
    person: str | None = None
    day: date | None = None
    report: Report | None = None  # for FINISH


def possible_moves(context: MessageContext, drafts: Sequence[Draft]) -> Iterator[Move]:
    drafts = drafts[:MAX_DRAFTS]
    own = list(filter(context.may_refer_to, context.own))
    at_hand = unique(context.recent, filter(context.may_refer_to, context.overlaps))
    similar = (item for draft in drafts for item in context.known_work.overlaps(draft.terms, SIMILAR_TITLES))
    for item in at_hand:
        yield from _answers(context, item)
    just_promised = [item for item in own if drafts and context.frame.event.time - item.last_heard < SAME_TALK]
    for item in unique(at_hand, just_promised, filter(context.may_refer_to, similar)):
        yield from _owner_changes(context, item, drafts)
    yield from _new_dates(context, unique(at_hand, own if context.frame.has("move", "not", "restate") else ()), drafts)
    yield from _cancellations(context, unique(at_hand, own))
    yield from (Move(Effect.FINISH, report.item, report=report) for report in possible_reports(context))


def _new_dates(context: MessageContext, items: list[WorkItem], drafts: Sequence[Draft]) -> Iterator[Move]:
    frame = context.frame
    days = dict.fromkeys(frame.days[-MAX_DRAFTS:])
    for item in filter(context.may_change, items) if days else ():
        if item in context.overlaps and is_about_a_similar_thing(frame.event.text, item):
            continue
        if frame.has("absence") and item not in context.overlaps and not frame.has("move", "promise"):
            continue  # the days of a holiday are nobody's deadline
        taken = {d.mention.due for d in drafts if d.likelihood > 0.2 and is_other_work(d, item)}
        meant = {day for s in frame.statements if "stray day" not in s.cues or s.terms & item.context for day in s.days}
        yield from (Move(Effect.DATE, item, day=day) for day in days if day != item.due and day in meant - taken)


def _cancellations(context: MessageContext, items: list[WorkItem]) -> Iterator[Move]:
    """To say "I can't do it any more" gives the work up; it does not call it off."""
    frame = context.frame
    if not frame.has("refuse", "remaining") and any(
        "cancel" in s.cues and s.cues.isdisjoint(("asks", "condition")) for s in frame.statements
    ):
        for item in unique(items, *map(context.known_work.owned_by, frame.people[:2])):
            if not is_about_a_similar_thing(frame.event.text, item):
                yield Move(Effect.CANCEL, item)


def _answers(context: MessageContext, item: WorkItem) -> Iterator[Move]:
    frame = context.frame
    is_asked = frame.speaker in item.owners and (not item.accepted or bool(item.co_owners))
    if is_asked and item in context.recent:
        yield Move(Effect.ACCEPT, item, person=frame.speaker)
        # Whoever is in a group, or has a partner who said yes, may tell of trouble without leaving.
        is_committed = item.by_each or item.accepted
        signs = ("refuse",) if is_committed else ("refuse", "not", "apology", "absence")
        if frame.has(*signs) and not (is_committed and frame.has("blocked")):
            yield Move(Effect.REFUSE, item, person=frame.speaker)
    if item.owner is None and item in context.recent and frame.has("agree", "listed", "yes"):
        yield Move(Effect.AGREE, item)


def _owner_changes(context: MessageContext, item: WorkItem, drafts: Sequence[Draft]) -> Iterator[Move]:
    frame = context.frame
    is_recent = item in context.recent or (item in context.own and frame.event.time - item.last_heard < SAME_TALK)
    considered = {*item.owners, None}
    may_change_hands = is_recent or item.owner in (None, frame.speaker, *frame.people) or frame.has("handover", "take")
    for draft in drafts:
        mention = draft.mention
        considered.add(mention.person)
        if is_other_work(draft, item, is_recent=is_recent, is_fast_paced=context.is_fast_paced):
            continue
        if mention.person is None or item.is_owned_by(mention.person):
            yield Move(Effect.RESTATE, item, draft, mention.person)
        elif item.by_each:
            yield Move(Effect.RESTATE, item, draft)
        elif may_change_hands or (mention.terms and mention.terms <= item.context):
            yield Move(Effect.TAKE if mention.intent is Intent.PROMISE else Effect.GIVE, item, draft, mention.person)
    if item.by_each:
        return
    concedes = item.refusers and frame.speaker == item.asker  # "ok then", from the one who was turned down
    says_yes = frame.has("yes") and item.owner is None and not concedes
    if frame.speaker not in considered and (frame.has("take", "handover") or says_yes):
        yield Move(Effect.TAKE, item, person=frame.speaker)
    if frame.has("handover") or (item.owner is None and is_recent and frame.has("due", "please", "assign")):
        named = (person for person in dict.fromkeys(frame.people) if person not in considered)
        yield from (Move(Effect.GIVE, item, person=person) for person in named)
