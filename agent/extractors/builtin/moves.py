"""What a message might do to work that is already known. All are proposed here; a scorer picks among them."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from datetime import date
from enum import StrEnum
from itertools import chain

from agent.extractors.builtin.context import MessageContext
from agent.extractors.builtin.known_work import Item
from agent.language.terms import approx_word_count
from domain.frames import Frame, Intent, Statement, WorkMention

MAX_ACTS = 8  # of one message that may bear on known work
_LOOKING_AHEAD = ("when", "not", "progress", "asks", "promise", "request", "call", "need", "handover", "restate")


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
    item: Item
    act: WorkMention | None = None  # the words that do it, which then raise no new work
    person: str | None = None
    day: date | None = None


def possible_moves(message: MessageContext) -> Iterator[Move]:
    named = [item for item in message.overlaps if _is_in_mind(message, item)]
    own = [item for item in message.own if _is_in_mind(message, item)]
    at_hand = _each_once(message.recent, named)
    for item in at_hand:
        yield from _answers(message, item)
        yield from _changes_of_hands(message, item)
    yield from _new_dates(message, _each_once(at_hand, own) if message.frame.has("move", "not", "restate") else at_hand)
    yield from _cancellations(message, _each_once(at_hand, own))
    if message.frame.has("done", "link"):
        reported = _each_once(named, own, message.recent if message.turn.thread else ())
    else:
        reported = [item for item in named if item in own]
    yield from (Move(Effect.FINISH, item) for item in reported if _may_be_over(message.frame, item))


def _each_once(*groups: Iterable[Item]) -> list[Item]:
    return list(dict.fromkeys(chain(*groups)))


def _new_dates(message: MessageContext, items: list[Item]) -> Iterator[Move]:
    days, acts = dict.fromkeys(message.frame.days[-MAX_ACTS:]), message.frame.acts[-MAX_ACTS:]
    for item in items if days else ():
        of_other_work = {act.due for act in acts if "faint" not in act.marks and _is_other_work(act, item)}
        yield from (Move(Effect.DATE, item, day=day) for day in days if day != item.due and day not in of_other_work)


def _cancellations(message: MessageContext, items: list[Item]) -> Iterator[Move]:
    """To say "I can't do it any more" gives the work up; it does not call it off."""
    if any("cancel" in statement.cues and "refuse" not in statement.cues for statement in message.frame.statements):
        theirs = map(message.known_work.owned_by, message.frame.people[:2])
        yield from (Move(Effect.CANCEL, item) for item in _each_once(items, *theirs))


def _may_be_over(frame: Frame, item: Item) -> bool:
    """A wrong closure costs more than a missed one, so some wordings rule it out whatever else speaks for it."""
    if not frame.has("done", "link"):
        return not frame.has(*_LOOKING_AHEAD)
    about_it = (s for s in frame.statements if s.terms & item.terms or approx_word_count(s.terms - item.context) < 1.5)
    return not any(_keeps_it_open(statement, item) for statement in about_it)


def _keeps_it_open(statement: Statement, item: Item) -> bool:
    cues = statement.cues
    if not cues.isdisjoint(("unfinished", "blocked", "cancel.word")) or ("move" in cues and statement.days):
        return True
    return not cues.isdisjoint(("asks", "condition")) and not statement.terms.isdisjoint(item.terms)


def _is_in_mind(message: MessageContext, item: Item) -> bool:
    """The longer nobody has spoken of some work, the more of its words a message needs to mean it."""
    silence = (message.frame.event.time - item.last_heard).days
    needed = 0 if silence < 14 else 0.7 if silence < 35 else max(1.8, len(item.terms) / 2)
    return message.overlaps.get(item, 0) >= needed


def _answers(message: MessageContext, item: Item) -> Iterator[Move]:
    frame = message.frame
    is_asked = item.owner is not None and item.owner == frame.speaker and not item.accepted
    if is_asked and item in message.recent:
        yield Move(Effect.ACCEPT, item, person=frame.speaker)
        if frame.has("refuse", "not", "apology"):
            yield Move(Effect.REFUSE, item, person=frame.speaker)
    if item.owner is None and frame.has("agree", "listed", "yes"):
        yield Move(Effect.AGREE, item)


def _is_other_work(act: WorkMention, item: Item, *, is_recent: bool = False) -> bool:
    """Invoice 96 is not invoice 97, and the install page is not the man page."""
    new = act.terms - item.context
    if any(map(_has_digit, new)) and any(map(_has_digit, item.terms - act.terms)):
        return True
    if item.owner and act.intent is Intent.ASSIGN and new and new == act.terms:
        return True
    return not is_recent and approx_word_count(new) > 1 and len(new) * 2 >= len(act.terms)


def _has_digit(term: str) -> bool:
    return any(map(str.isdigit, term))


def _changes_of_hands(message: MessageContext, item: Item) -> Iterator[Move]:
    frame = message.frame
    heirs = {item.owner, None}
    may_change_hands = (
        item in message.recent
        or item.owner is None
        or frame.has("handover", "take")
        or item.owner in (frame.speaker, *frame.people)
    )
    for act in frame.acts[:MAX_ACTS]:
        if _is_other_work(act, item, is_recent=item in message.recent):
            continue
        if act.person in (item.owner, None):
            yield Move(Effect.RESTATE, item, act, act.person)
        elif may_change_hands or (act.terms and act.terms <= item.context):
            yield Move(Effect.TAKE if act.intent is Intent.PROMISE else Effect.GIVE, item, act, act.person)
        heirs.add(act.person)
    if frame.speaker not in heirs and (frame.has("take", "handover") or (frame.has("yes") and item.owner is None)):
        yield Move(Effect.TAKE, item, person=frame.speaker)
    if frame.has("handover") or (item.owner is None and item in message.recent and frame.has("due", "please")):
        named = (person for person in dict.fromkeys(frame.people) if person not in heirs)
        yield from (Move(Effect.GIVE, item, person=person) for person in named)
