"""What speaks for and against a move, as named features for the scorer.

People seldom use a todo's own words ("new rubber on, lid shuts lovely"), so no one clue decides.
"""

from collections.abc import Iterator

from agent.extractors.builtin.context import MessageContext
from agent.extractors.builtin.known_work import Item
from agent.extractors.builtin.moves import Effect, Move
from agent.language.terms import approx_word_count, characters_of, kin_of, terms_of, verb_terms
from domain.frames import Frame, Intent, Statement, WorkMention
from domain.teams import Team

_REPLY_CUES = frozenset(
    [
        "yes",
        "take",
        "refuse",
        "apology",
        "agree",
        "listed",
        "handover",
        "move",
        "cancel",
        "restate",
        "another",
        "progress",
        "due",
        "done",
        "not",
        "asks",
        "question",
        "condition",
        "hedge",
        "unreal",
        "thanks",
    ]
)
_REPORT_CUES = frozenset(
    [
        "done",
        "done.word",
        "done.passive",
        "done.state",
        "done.i",
        "done.clipped",
        "done.here",
        "done.wan",
        "done.yi",
        "done.le",
        "done.zai",
        "link",
        "progress",
        "not",
        "asks",
        "question",
        "when",
        "problem",
        "condition",
        "hedge",
        "restate",
        "move",
        "cancel",
        "thanks",
        "yes",
        "hearsay",
        "blocked",
        "promise",
        "request",
    ]
)

_CUE_FOR = {Effect.DATE: "move", Effect.CANCEL: "cancel", Effect.GIVE: "handover", Effect.TAKE: "handover"}
_TOGETHER = (  # clues that say more together than apart
    ("on offer", "act:points back"),
    ("on offer", "says:take"),
    ("on offer", "turns<2"),
    ("on offer", "unowned"),
    ("turns<1", "act:points back"),
    ("turns<1", "says:yes"),
    ("by:owner", "says:move"),
    ("by:owner", "day:later"),
    ("same noun", "day:later"),
    ("same noun", "says:move"),
    ("same noun", "says:cancel"),
    ("same noun", "says:handover"),
)


class Clues:
    """For the moves of one scene, which share most of their clues."""

    def __init__(self, message: MessageContext, team: Team) -> None:
        self._message, self._frame, self._team = message, message.frame, team
        self._words: dict[Item, set[str]] = {}

    def of(self, move: Move) -> set[str]:
        item = move.item
        if item not in self._words:
            self._words[item] = {*self._wording(item), *self._standing(item)}
        if move.effect is Effect.FINISH:
            return {*self._words[item], *self._report(item)}
        clues = {*self._words[item], *self._position(item), *self._reply(move)}
        return clues | {f"{one} & {other}" for one, other in _TOGETHER if one in clues and other in clues}

    def _wording(self, item: Item) -> Iterator[str]:
        terms, overlaps = self._frame.terms, self._message.overlaps
        overlap = overlaps.get(item, 0.0)
        yield from (f"overlap>{step}" for step in (0, 0.5, 0.9, 1.5, 2.5) if overlap > step)
        rival = max((score for other, score in overlaps.items() if other is not item), default=0.0)
        yield "best" if overlap > rival else "far outdone" if rival - overlap > 0.9 else "level"
        shared = terms & item.terms
        if shared:
            yield "same noun" if shared - verb_terms() else "same verb"
            if len(shared) * 2 >= len(item.terms):
                yield "half the title"
        kin, characters = kin_of(terms - shared), characters_of(terms - shared)
        if kin and not kin.isdisjoint(kin_of(item.terms - shared)):
            yield "kindred words"
        if characters and (common := characters & characters_of(item.terms - shared)):
            yield from ("characters>0", "characters>1")[: len(common)]

    def _standing(self, item: Item) -> Iterator[str]:
        speaker = self._frame.speaker
        yield "by:owner" if speaker and item.owner == speaker else "by:asker" if item.asker == speaker else "by:other"
        yield "unowned" if item.owner is None else "held" if item.accepted else "asked"
        if item.owner in self._frame.people:
            yield "names owner"
        yield from (f"likelihood<{step}" for step in (0.1, 0.4) if item.likelihood < step)
        if approx_word_count(self._frame.terms - item.context) <= 1 and next(iter(self._message.recent), None) is item:
            yield "just that"  # "cancel that", "shipped": no words of its own, and this was the last work spoken of
        if item.chat and item.chat != self._frame.event.chat:
            yield "other chat"

    def _position(self, item: Item) -> Iterator[str]:
        """Where the work was last spoken of, and how that turn left it."""
        message, speaker = self._message, self._frame.speaker
        distance = message.recent.get(item)
        if distance is None:
            yield "not recent"
            return
        turn, between = message.earlier[distance], message.earlier[:distance]
        yield from (f"turns<{step}" for step in (1, 2, 4) if distance < step)
        yield "own turn" if turn.frame.speaker == speaker else "other's turn"
        if any(other.frame.speaker == speaker for other in between):
            yield "has spoken since"
        if any(other.items or other.frame.has("problem", "asks") for other in between):
            yield "other business since"
        if self._frame.event.reply_to and message.turn.thread:
            yield "in its thread"
        elif (self._frame.event.time - turn.frame.event.time).total_seconds() > 2 * 3600:
            yield "hours later"
        if item.act:
            yield f"raised by:{'faint' if 'faint' in item.act.marks else item.act.intent}"
        if self._frame.addressee:
            yield "to its speaker" if self._frame.addressee == turn.frame.speaker else "to another"
        is_called = any(
            act.intent is Intent.CALL or (act.intent is Intent.REQUEST and not act.person) for act in turn.frame.acts
        )
        is_let_go = turn.frame.speaker in (item.owner, *item.refusers) and turn.frame.has(
            "refuse", "handover", "not", "apology"
        )
        if is_called or is_let_go or (item.refusers and item.owner is None):
            yield "on offer"
        if turn.frame.has("move"):
            yield "being moved"

    def _reply(self, move: Move) -> Iterator[str]:
        frame = self._frame
        yield from (f"says:{cue}" for cue in frame.cues & _REPLY_CUES)
        yield from (f"opens:{cue}" for first in frame.statements[:1] for cue in first.cues & {"yes", "refuse"})
        yield f"new words:{_size(frame.terms - move.item.context)}"
        if self._is_spelled_out(move):
            yield "spelled out"
        if move.act:
            yield from _act_clues(move.act, move.item)
        elif frame.acts:
            yield "beside a promise" if any(act.intent is Intent.PROMISE for act in frame.acts) else "beside an act"
        if move.day:
            yield from self._day_clues(move)
        if move.effect is Effect.CANCEL:
            statement = next(statement for statement in frame.statements if "cancel" in statement.cues)
            yield "named there" if statement.terms & move.item.terms else "named elsewhere"
            if not frame.has("cancel.order", "cancel.word"):
                yield "weak cue"
            yield from (f"form:{cue}" for cue in frame.cues if cue.startswith("cancel."))
        if move.effect is Effect.GIVE and any(
            "handover" in s.cues and move.person in s.people for s in frame.statements
        ):
            yield "named as heir"

    def _is_spelled_out(self, move: Move) -> bool:
        """One clause has both the cue for this effect and the work's name: "budget moved to Monday"."""
        cue, words = _CUE_FOR.get(move.effect), self._words[move.item]
        for statement in self._frame.statements if cue in self._frame.cues else ():
            is_named = "just that" in words or ("best" in words and (statement.terms & move.item.terms) - verb_terms())
            has_details = move.day in (None, *statement.days) and (
                move.effect is not Effect.GIVE or move.person in statement.people
            )
            if cue in statement.cues and is_named and has_details and statement.cues.isdisjoint(("asks", "condition")):
                return move.effect is Effect.CANCEL or "not" not in statement.cues
        return False

    def _day_clues(self, move: Move) -> Iterator[str]:
        frame, due = self._frame, move.item.due
        statement = [statement for statement in frame.statements if move.day in statement.days][-1]
        yield from (f"day:{cue}" for cue in statement.cues & {"not", "move", "due", "yes", "asks", "done", "refuse"})
        yield "day:last" if move.day == frame.days[-1] else "day:not last"
        yield "day:first set" if due is None else "day:later" if move.day and move.day > due else "day:earlier"
        yield f"day:new words:{_size(statement.terms - move.item.context)}"
        if move.day == self._team.day_of(frame.event.time):
            yield "day:today"
        if "yes" in self._message.response:
            yield "day:agreed to"
        if due in frame.days:
            yield "day:names the old one"

    def _report(self, item: Item) -> Iterator[str]:
        message, frame = self._message, self._frame
        yield from (f"says:{cue}" for cue in frame.cues & _REPORT_CUES)
        yield from (f"act:{act.intent}" for act in frame.acts)
        yield f"length:{_size(frame.terms)}"
        if "thanks" in message.response:
            yield "thanked"
        if item in message.overlaps:
            statement = _naming(frame, item)
            yield from (f"clause:{cue}" for cue in statement.cues & _REPORT_CUES)
            yield "clause:first" if statement is frame.statements[0] else "clause:later"
        else:
            yield from (f"unnamed:{cue}" for cue in frame.cues & {"link", "done.word", "done.wan", "done.passive"})
        if item in message.own:
            others = [
                other for other in message.own if other is not item and other.likelihood > 0.3 and not other.finish
            ]
            yield f"owns:{min(2, len(others))} more"
            if any(message.overlaps.get(other, 0) > message.overlaps.get(item, 0) for other in others):
                yield "names another of theirs"
        if message.recent.get(item, 9) < 2:
            yield (
                "in its thread"
                if message.turn.thread
                else "just spoken of"
                if approx_word_count(frame.terms) > 2
                else "just spoken of, short"
            )
        hours = (frame.event.time - item.raised).total_seconds() / 3600
        if not item.chat:  # imported work is older than its import
            hours = max(hours, 24)
        yield (
            "age:minutes" if hours < 0.5 else "age:hours" if hours < 12 else "age:days" if hours < 500 else "age:weeks"
        )
        if item.due:
            days = (item.due - self._team.day_of(frame.event.time)).days
            yield "due:now" if -1 <= days <= 1 else "due:past" if days < 0 else "due:soon" if days < 5 else "due:far"


def _act_clues(act: WorkMention, item: Item) -> Iterator[str]:
    yield f"act:{act.intent}"
    yield from (f"act:{mark}" for mark in act.marks & {"pointer", "verb:light", "faint", "further", "personal"})
    verb = terms_of(act.action) - act.terms
    if verb:
        yield "act:same verb" if verb & item.terms else "act:other verb"
    if not act.terms:
        yield "act:points back"
        return
    known = len(act.terms & item.context) / len(act.terms)
    yield "act:same" if known > 0.6 else "act:alike" if known else "act:different"
    yield f"act:new words:{_size(act.terms - item.context)}"


def _naming(frame: Frame, item: Item) -> Statement:
    """The cues beside the words that name the work count for more than those elsewhere in the message."""
    return max(frame.statements, key=lambda s: len(s.terms & item.context) + len(s.terms & item.terms))


def _size(terms: frozenset[str]) -> str:
    size = approx_word_count(terms)
    return "none" if not size else "few" if size <= 2 else "some" if size <= 5 else "many"
