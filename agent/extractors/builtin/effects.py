"""Applies to known work the moves that a message most likely makes."""

from collections.abc import Iterable, Sequence

from agent.extractors.builtin.closures import OUTRIGHT, WEAK
from agent.extractors.builtin.context import MessageContext
from agent.extractors.builtin.known_work import Closure, Draft, WorkItem
from agent.extractors.builtin.moves import Effect, Move
from agent.extractors.builtin.ticks import closes_for_all, tick
from agent.language.terms import approx_word_count
from domain.frames import Intent, Statement
from domain.todos import Evidence, Status

LIKELY = 0.35
POINTED_AT = 0.2  # "I'll take it" has to mean something, and known work is likelier than work never named
SETTLED = 0.8  # below this, a closure can still be overruled by later news
NAMED = 1.0  # the overlap at which a message is taken to speak of an item
_CLOSING = {Effect.CANCEL: Status.CANCELLED, Effect.FINISH: Status.DONE}
_FINAL = (Effect.REFUSE, *_CLOSING)
_CUES_OF = {
    Effect.ACCEPT: ("yes",),
    Effect.REFUSE: ("refuse", "not"),
    Effect.TAKE: ("take", "handover", "yes"),
    Effect.GIVE: ("handover",),
    Effect.DATE: ("move", "due"),
    Effect.CANCEL: ("cancel",),
}


def apply_likely(
    context: MessageContext, chances: Iterable[tuple[Move, float]], drafts: Sequence[Draft]
) -> list[Draft]:
    """Make the likely moves that do not contradict a likelier one. Returns the drafts that are left to raise work."""
    made: list[Move] = []
    bounded = ((move, _bounded(context, move, chance)) for move, chance in chances)
    likely = [(move, chance) for move, chance in bounded if chance >= _threshold(context, move)]
    for move, chance in sorted(likely, key=_precedence):
        if not any(_clash(context, move, other) for other in made):
            (_close if move.effect in _CLOSING else _update)(context, move, chance)
            made.append(move)
    used = [move.draft for move, _ in likely if any(move.item is other.item for other in made)]
    left = [draft for draft in drafts if draft not in used]
    return [draft for draft in left if draft.mention.terms and "ambiguous" not in draft.mention.marks] if made else left


def _bounded(context: MessageContext, move: Move, chance: float) -> float:
    """Some replies are so plain that a scorer's doubt does not count."""
    frame, item = context.frame, move.item
    if move.report:
        return move.report.bounded(chance)
    is_last_spoken_of = next(iter(context.recent), None) is item
    if move.effect is Effect.REFUSE:
        refuses = frame.has("refuse", "absence") and not frame.has("yes", "promise", "move", "take")
        return max(chance, OUTRIGHT) if is_last_spoken_of and refuses else chance
    if move.effect is not Effect.CANCEL:
        return chance
    cancels = frame.has("cancel.order", "cancel.word") and not frame.has("done.wan", "done.ding")
    if is_last_spoken_of and context.turn.thread and cancels:
        return max(chance, OUTRIGHT)
    return chance if _calls_off(context, item) else min(chance, WEAK)


def _calls_off(context: MessageContext, item: WorkItem) -> bool:
    """Whether the message names the item, and says more than the "no longer" that is common in technical talk."""
    frame = context.frame
    is_named = not frame.terms.isdisjoint(item.terms) or context.recent.get(item) == 0
    is_explicit = frame.has("cancel.order", "cancel.word", "cancel.stop") or not (
        context.is_fast_paced or frame.has("done.i", "done.clipped")
    )
    is_in_passing = frame.has("deferral") or (context.is_fast_paced and len(frame.terms & item.terms) < 2)
    return is_named and is_explicit and not is_in_passing


def _precedence(scored: tuple[Move, float]) -> tuple[bool, float]:
    """The likeliest first. Any news of the work names it too, so merely restating it comes last."""
    move, chance = scored
    return move.effect is Effect.RESTATE and move.item.accepted, -chance


def _threshold(context: MessageContext, move: Move) -> float:
    mention = move.draft.mention if move.draft else None
    if mention is None or mention.terms or "ambiguous" in mention.marks:
        return LIKELY
    is_at_hand = context.recent.get(move.item) == 0 or context.overlaps.get(move.item, 0) >= NAMED
    return POINTED_AT if is_at_hand or mention.intent is Intent.PROMISE else LIKELY


def _clash(context: MessageContext, move: Move, made: Move) -> bool:
    if move.item is made.item:
        return (
            move.effect is made.effect
            or move.effect in _FINAL
            or made.effect in _FINAL
            or (None not in (move.person, made.person) and move.person != made.person)
        )
    if move.effect is made.effect and move.effect in (Effect.ACCEPT, Effect.REFUSE):
        return context.recent[move.item] != context.recent[made.item]  # "yes to both" answers one turn
    if move.draft and made.draft:
        return move.draft is made.draft
    # One message bears on two items only when it has separate words for them.
    words = move.item.terms & context.frame.terms
    return not (words - made.item.context) or (move.day is not None and move.day == made.day)


def _update(context: MessageContext, move: Move, chance: float) -> None:
    item, frame, draft = move.item, context.frame, move.draft
    before = (item.owners, item.due)
    if move.effect is Effect.REFUSE:
        item.refusers.add(move.person)
        item.release(move.person)
    elif draft and draft.mention.is_shared:
        if not item.by_each:  # a nudge to some of a group leaves the rest in it
            context.known_work.share(item, draft.mention, frame.event)
    elif move.person:
        if not item.is_owned_by(move.person):
            context.known_work.assign(item, move.person)
            item.accepted, item.blocked, item.blocker = False, False, ""
        item.accepted |= move.person == frame.speaker
    if draft and context.may_change(item):
        item.due = (draft.mention.due if draft.mention.person or item.due is None else None) or item.due
        item.drafts += [] if item.before else [draft]
        context.known_work.add_terms(item, draft.terms)
    item.due = move.day or item.due
    evidence = _evidence(context, move)
    _note(context, item, evidence, move.effect, *(frame.cues & {"listed"}))
    if (item.owners, item.due) != before:
        item.changed_by = evidence
        item.confidence = min(item.confidence, chance) if item.before else item.confidence


def _close(context: MessageContext, move: Move, chance: float) -> None:
    item = move.item
    closure = Closure(_CLOSING[move.effect], chance, _evidence(context, move))
    if not closes_for_all(item, closure, context.frame):
        tick(item, closure, context.frame)
        context.turn.concerns(item)
        return
    if item.closure is None or chance > item.closure.chance:
        item.closure = closure
    item.signs.add("closed" if chance >= SETTLED else "perhaps closed")
    context.turn.concerns(item)
    if chance >= SETTLED:
        item.status = item.closure.status


def _evidence(context: MessageContext, move: Move) -> Evidence:
    """The message, quoted by the sentence that makes this move."""
    frame = context.frame
    if move.draft:
        return move.draft.evidence

    def support(statement: Statement) -> tuple[bool, bool, int]:
        has_cue = not statement.cues.isdisjoint(_CUES_OF.get(move.effect, ()))
        return move.day in statement.days, has_cue, len(statement.terms & move.item.terms)

    statement = move.report.clause if move.report else max(frame.statements, key=support, default=None)
    return Evidence.of(frame.event, frame.quote(statement) if statement else None)


def _note(context: MessageContext, item: WorkItem, evidence: Evidence, *signs: str) -> None:
    """Record that the message speaks of this item as work still to be done."""
    item.cite(evidence)
    item.signs.update(signs)
    item.closure = None
    context.turn.concerns(item)


def note_progress(context: MessageContext) -> None:
    """Record news that changes little: progress, a reminder, a hold-up. The next turn's "it" may then mean it."""
    frame = context.frame

    def fit(item: WorkItem) -> float:
        is_party = any(owner in (frame.speaker, *frame.people) for owner in item.owners)
        return context.overlaps[item] + 0.5 * is_party - 0.4 - (1 - item.likelihood)

    item = max((item for item in context.overlaps if item.is_open), key=fit, default=None)
    if item is None or fit(item) < NAMED or any(other.likelihood > 0.3 for other in context.turn.items):
        return
    context.turn.concerns(item)
    is_owner = item in context.own
    if frame.has("restate", "listed") or (is_owner and frame.has("progress", "blocked")):
        _note(context, item, _evidence(context, Move(Effect.RESTATE, item)), "followed up")
        context.known_work.add_terms(item, frame.terms if approx_word_count(frame.terms) < 12 else frozenset())
