"""Carries out the moves that a message most likely makes."""

from collections.abc import Iterable

from agent.extractors.builtin.context import MessageContext
from agent.extractors.builtin.drafts import retitle
from agent.extractors.builtin.known_work import Item
from agent.extractors.builtin.moves import Effect, Move
from agent.language.terms import approx_word_count
from domain.frames import Intent, WorkMention
from domain.todos import SURE, Status

LIKELY = 0.35
REPORTED = 0.4  # closing takes more; and below SURE a person decides
POINTED_AT = 0.15  # "I'll take it" has to mean something, and known work is likelier than work never named
SETTLED = 0.8  # below this, a report of finished work can still be overruled by later news
NAMED = 1.0  # overlap at which a message is taken to speak of an item

_FINAL = (Effect.REFUSE, Effect.CANCEL, Effect.FINISH)


def play(message: MessageContext, chances: Iterable[tuple[Move, float]]) -> list[WorkMention]:
    """Make the likely moves that do not contradict a likelier one. Return the acts that are left to raise work."""
    made: list[Move] = []
    likely = [(move, _capped(message, move, chance)) for move, chance in chances if chance >= _threshold(message, move)]
    for move, chance in sorted(likely, key=_precedence):
        if not any(_clash(message, move, other) for other in made):
            _make(message, move, chance)
            made.append(move)
    used = [move.act for move, _ in likely if any(move.item is other.item for other in made)]
    left = [act for act in message.frame.acts if act not in used]
    return [act for act in left if act.terms and "faint" not in act.marks] if made else left


def _capped(message: MessageContext, move: Move, chance: float) -> float:
    """A message with no word of being done may still mean it ("lid shuts lovely"), but a person has to say so."""
    is_inferred = move.effect is Effect.FINISH and not message.frame.has("done", "link")
    return min(chance, SURE - 0.05) if is_inferred else chance


def _precedence(weighed: tuple[Move, float]) -> tuple[bool, float]:
    """The likeliest first. Any news of the work names it too, so merely restating it comes last."""
    move, chance = weighed
    return move.effect is Effect.RESTATE and move.item.accepted, -chance


def _threshold(message: MessageContext, move: Move) -> float:
    if move.effect in (Effect.FINISH, Effect.CANCEL):
        return REPORTED
    if move.act is None or move.act.terms or "faint" in move.act.marks:
        return LIKELY
    is_at_hand = message.recent.get(move.item) == 0 or message.overlaps.get(move.item, 0) >= NAMED
    return POINTED_AT if is_at_hand or move.act.intent is Intent.PROMISE else LIKELY


def _clash(message: MessageContext, move: Move, made: Move) -> bool:
    if move.item is made.item:
        return (
            move.effect is made.effect
            or move.effect in _FINAL
            or made.effect in _FINAL
            or (None not in (move.person, made.person) and move.person != made.person)
        )
    if move.effect is made.effect and move.effect in (Effect.ACCEPT, Effect.REFUSE):
        return message.recent[move.item] != message.recent[made.item]  # "yes to both" answers one turn
    if move.act and made.act:
        return move.act is made.act
    # One message bears on two items only when it has separate words for them.
    words = move.item.terms & message.frame.terms
    return not (words - made.item.context) or (move.day is not None and move.day == made.day)


def _make(message: MessageContext, move: Move, chance: float) -> None:
    item, act = move.item, move.act
    if move.effect is Effect.FINISH:
        _finish(message, item, chance)
        return
    before = (item.owner, item.due, item.status)
    item.finish = None
    if move.effect is Effect.CANCEL:
        item.status = Status.CANCELLED
    elif move.effect is Effect.REFUSE:
        item.refusers.add(move.person)
        item.owner = None
    elif move.person:
        if move.person != item.owner:
            message.known_work.give(item, move.person)
            item.accepted = item.blocked = False
        item.accepted |= move.person == message.frame.speaker
    item.due = move.day or (act.due if act and (act.person or item.due is None) else None) or item.due
    message.touch(item, move.effect, *(message.frame.cues & {"listed"}))
    message.known_work.learn(item, act.terms if act else frozenset())
    item.blocked |= item.owner == message.frame.speaker and message.frame.has("blocked")
    if act and act.intent is not Intent.CALL:
        retitle(item, act)
    if (item.owner, item.due, item.status) != before and (item.before or move.effect is Effect.CANCEL):
        item.doubt(chance)


def _finish(message: MessageContext, item: Item, chance: float) -> None:
    if item.finish is None or chance > item.finish[0]:
        item.finish = (chance, message.frame.event)
    item.signs.add("finished" if chance >= SETTLED else "perhaps finished")
    message.turn.concerns(item)
    if chance >= SETTLED:
        item.status = Status.DONE


def follow_up(message: MessageContext) -> None:
    """News that changes little: progress, a reminder, a hold-up. It also gives "it" a meaning for the next turn."""
    frame = message.frame

    def fit(item: Item) -> float:
        is_party = item.owner is not None and item.owner in (frame.speaker, *frame.people)
        return message.overlaps[item] + 0.5 * is_party - 0.4 - (1 - item.likelihood)

    item = max((item for item in message.overlaps if item.is_open), key=fit, default=None)
    if item is None or fit(item) < NAMED or any(other.likelihood > 0.3 for other in message.turn.items):
        return
    message.turn.concerns(item)
    is_owner = item in message.own
    if frame.has("restate", "listed") or (is_owner and frame.has("progress", "blocked")):
        message.touch(item, "followed up")
        message.known_work.learn(item, frame.terms if approx_word_count(frame.terms) < 12 else frozenset())
        item.blocked |= is_owner and frame.has("blocked")
        item.finish = None
