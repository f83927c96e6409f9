"""What speaks for and against a move, as named features for the scorer.

People seldom use a todo's own words ("new rubber on, lid shuts lovely"), so no one feature decides.
"""

from collections.abc import Iterator

from agent.extractors.builtin.closures import Report
from agent.extractors.builtin.context import MessageContext
from agent.extractors.builtin.known_work import Draft, WorkItem
from agent.extractors.builtin.moves import Effect, Move
from agent.extractors.builtin.titles import specific_terms
from agent.language.references import share_a_reference
from agent.language.scorer import steps
from agent.language.terms import approx_word_count, characters_of, related_groups, terms_of, verb_terms
from domain.frames import Intent
from domain.teams import Team

_REPLY_CUES = frozenset({
    "yes", "take", "refuse", "apology", "agree", "listed", "handover", "move", "cancel", "restate", "another",
    "progress", "due", "done", "not", "asks", "question", "condition", "hedge", "unreal", "thanks",
})  # fmt: skip
_REPORT_CUES = frozenset({
    "done", "done.word", "done.passive", "done.state", "done.i", "done.clipped", "done.here", "done.wan", "done.ding",
    "done.ready", "done.yi", "done.le", "done.zai", "done.has", "changed", "link", "progress", "not", "asks",
    "question", "when", "problem", "condition", "hedge", "restate", "move", "cancel", "thanks", "yes", "hearsay",
    "blocked", "promise", "request",
})  # fmt: skip

_REPORT_KEYS = frozenset({
    "supported", "by:owner", "named", "unnamed", "repeats the verb", "half the title", "lively talk", "best",
    "report:first", "ends it",
})  # fmt: skip
_CUE_FOR = {Effect.DATE: "move", Effect.CANCEL: "cancel", Effect.GIVE: "handover", Effect.TAKE: "handover"}
_TOGETHER = (  # features that say more together than apart
    ("on offer", "mention:points back"),
    ("on offer", "says:take"),
    ("on offer", "turns<2"),
    ("on offer", "unowned"),
    ("turns<1", "mention:points back"),
    ("turns<1", "says:yes"),
    ("by:owner", "says:move"),
    ("by:owner", "day:later"),
    ("same noun", "day:later"),
    ("same noun", "says:move"),
    ("same noun", "says:cancel"),
    ("same noun", "says:handover"),
)


class MoveFeatures:
    """For the moves of one message, which share most of their features."""

    def __init__(self, context: MessageContext, team: Team) -> None:
        self._context, self._frame, self._team = context, context.frame, team
        self._words: dict[WorkItem, set[str]] = {}

    def of(self, move: Move) -> set[str]:
        item = move.item
        if item not in self._words:
            self._words[item] = {*self._wording(item), *self._standing(item)}
        if move.report:
            found = {*self._words[item], *self._report(move.report)}
            return found | {
                f"{one} & {other}" for one in found & _REPORT_KEYS for other in found & _REPORT_KEYS if one < other
            }
        features = {*self._words[item], *self._position(item), *self._reply(move)}
        return features | {f"{one} & {other}" for one, other in _TOGETHER if one in features and other in features}

    def _wording(self, item: WorkItem) -> Iterator[str]:
        terms, overlaps = self._frame.terms, self._context.overlaps
        overlap = overlaps.get(item, 0.0)
        yield from steps("overlap", overlap, 0, 0.5, 0.9, 1.5, 2.5)
        rival = max((score for other, score in overlaps.items() if other is not item), default=0.0)
        yield "best" if overlap > rival else "far outdone" if rival - overlap > 0.9 else "level"
        shared = terms & item.terms
        if shared:
            yield "same noun" if shared - verb_terms() else "same verb"
            if len(shared) * 2 >= len(item.terms):
                yield "half the title"
        related, characters = related_groups(terms - shared), characters_of(terms - shared)
        if related and not related.isdisjoint(related_groups(item.terms - shared)):
            yield "related words"
        if characters and (common := characters & characters_of(item.terms - shared)):
            yield from ("characters>0", "characters>1")[: len(common)]

    def _standing(self, item: WorkItem) -> Iterator[str]:
        speaker = self._frame.speaker
        yield "by:owner" if speaker in item.owners else "by:asker" if item.asker == speaker else "by:other"
        yield "unowned" if item.owner is None else "held" if item.accepted else "asked"
        if item.owner in self._frame.people:
            yield "names owner"
        if self._context.is_fast_paced:
            yield "lively talk"
        yield from (f"likelihood<{step}" for step in (0.1, 0.4) if item.likelihood < step)
        if approx_word_count(self._frame.terms - item.context) <= 1 and next(iter(self._context.recent), None) is item:
            yield "just that"  # "cancel that", "shipped": no words of its own, and this was the last work spoken of
        if item.chat and item.chat != self._frame.event.chat:
            yield "other chat"

    def _position(self, item: WorkItem) -> Iterator[str]:
        """Where the work was last spoken of, and how that turn left it."""
        context, speaker = self._context, self._frame.speaker
        distance = context.recent.get(item)
        if distance is None:
            yield "not recent"
            return
        turn, between = context.earlier[distance], context.earlier[:distance]
        yield from (f"turns<{step}" for step in (1, 2, 4) if distance < step)
        yield "own turn" if turn.frame.speaker == speaker else "other's turn"
        if any(other.frame.speaker == speaker for other in between):
            yield "has spoken since"
        if any(other.items or other.frame.has("problem", "asks") for other in between):
            yield "other business since"
        if self._frame.event.reply_to and context.turn.thread:
            yield "in its thread"
        elif (self._frame.event.time - turn.frame.event.time).total_seconds() > 2 * 3600:
            yield "hours later"
        for first in item.drafts[:1]:
            yield f"raised by:{'ambiguous' if 'ambiguous' in first.mention.marks else first.mention.intent}"
        if self._frame.addressee:
            yield "to its speaker" if self._frame.addressee == turn.frame.speaker else "to another"
        is_called = any(
            mention.intent is Intent.CALL or (mention.intent is Intent.REQUEST and not mention.person)
            for mention in turn.frame.mentions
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
        if move.draft:
            yield from _mention_features(move.draft, move.item)
        elif frame.mentions:
            has_promise = any(mention.intent is Intent.PROMISE for mention in frame.mentions)
            yield "beside a promise" if has_promise else "beside a mention"
        if move.day:
            yield from self._day_features(move)
        if move.effect is Effect.CANCEL:
            statement = next(statement for statement in frame.statements if "cancel" in statement.cues)
            yield "named there" if statement.terms & move.item.terms else "named elsewhere"
            if not frame.has("cancel.order", "cancel.word"):
                yield "weak cue"
            yield from (f"form:{cue}" for cue in frame.cues if cue.startswith("cancel."))
        if move.effect is Effect.GIVE and any(
            "handover" in s.cues and move.person in s.people for s in frame.statements
        ):
            yield "named as new owner"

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

    def _day_features(self, move: Move) -> Iterator[str]:
        frame, due = self._frame, move.item.due
        statement = [statement for statement in frame.statements if move.day in statement.days][-1]
        yield from (f"day:{cue}" for cue in statement.cues & {"not", "move", "due", "yes", "asks", "done", "refuse"})
        yield "day:last" if move.day == frame.days[-1] else "day:not last"
        yield "day:first set" if due is None else "day:later" if move.day and move.day > due else "day:earlier"
        yield f"day:new words:{_size(statement.terms - move.item.context)}"
        if move.day == self._team.day_of(frame.event.time):
            yield "day:today"
        if "yes" in self._context.response:
            yield "day:agreed to"
        if due in frame.days:
            yield "day:names the old one"

    def _report(self, report: Report) -> Iterator[str]:
        context, frame, item, clause = self._context, self._frame, report.item, report.clause
        yield from (f"says:{cue}" for cue in frame.cues & _REPORT_CUES)
        yield from (f"mention:{mention.intent}" for mention in frame.mentions)
        yield f"length:{_size(frame.terms)}"
        if "thanks" in context.response:
            yield "thanked"
        yield from steps("busy", len(context.earlier), 10, 25)
        facts = {
            "near a reference": any(turn.has_reference for turn in context.earlier[:10]),
            "repeats the verb": report.repeats_verb,
            "supported": report.is_about_it and report.says_done and not (report.leaves_work or report.is_other),
            "may be other work": report.may_be_other,
            "other work": report.is_other,
            "related report": report.is_related and not report.is_about_it,
            "names a piece": report.may_be_a_piece,
            "ends it": report.ends_it,
            "leaves work": report.leaves_work,
            "no word of being done": not report.says_done,
            "outright": report.is_outright,
        }
        yield from (fact for fact, holds in facts.items() if holds)
        yield from _reference_features(frame.event.text, item)
        place = "named" if clause.terms & item.terms else "akin" if clause.terms & item.context else "unnamed"
        yield from (f"{place}:{cue}" for cue in clause.cues & _REPORT_CUES)
        yield from (place, f"report's new words:{_size(clause.terms - item.context)}")
        yield "report:first" if clause is frame.statements[0] else "report:later"
        if item in context.own:
            others = [
                other for other in context.own if other is not item and other.likelihood > 0.3 and not other.closure
            ]
            yield f"owns:{min(2, len(others))} more"
            if any(context.overlaps.get(other, 0) > context.overlaps.get(item, 0) for other in others):
                yield "names another of theirs"
        if context.recent.get(item) in (0, 1):
            spoken_of = "just spoken of" if approx_word_count(frame.terms) > 2 else "just spoken of, short"
            yield "in its thread" if context.turn.thread else spoken_of
        hours = (frame.event.time - item.raised).total_seconds() / 3600
        if not item.chat:  # imported work is older than its import
            hours = max(hours, 24)
        yield (
            "age:minutes" if hours < 0.5 else "age:hours" if hours < 12 else "age:days" if hours < 500 else "age:weeks"
        )
        if item.due:
            days = (item.due - self._team.day_of(frame.event.time)).days
            yield "due:now" if -1 <= days <= 1 else "due:past" if days < 0 else "due:soon" if days < 5 else "due:far"


def _mention_features(draft: Draft, item: WorkItem) -> Iterator[str]:
    mention, named = draft.mention, specific_terms(draft.title)
    yield from steps("title shared", len(named & item.terms) / max(1, len(named)), 0, 0.4, 0.8)
    yield from steps("title known", len(named & item.context) / max(1, len(named)), 0.4, 0.8)
    yield from steps("minutes since", (draft.frame.event.time - item.last_heard).total_seconds() / 60, 2, 10, 60, 1500)
    yield from steps("draft likelihood", draft.likelihood, 0.1, 0.4)
    yield from _reference_features(draft.title, item)
    if draft.source and any(cited.key == draft.source.event.key for cited in item.evidence):
        yield "its subject is there"
    yield f"mention:{mention.intent}"
    yield from (
        f"mention:{mark}" for mark in mention.marks & {"pointer", "verb:light", "ambiguous", "further", "personal"}
    )
    verb = terms_of(mention.action) - mention.terms
    if verb:
        yield "mention:same verb" if verb & item.terms else "mention:other verb"
    if not mention.terms:
        yield "mention:points back"
        return
    known = len(mention.terms & item.context) / len(mention.terms)
    yield "mention:same" if known > 0.6 else "mention:alike" if known else "mention:different"
    yield f"mention:new words:{_size(mention.terms - item.context)}"


def _size(terms: frozenset[str]) -> str:
    size = approx_word_count(terms)
    return "none" if not size else "few" if size <= 2 else "some" if size <= 5 else "many"


def _reference_features(text: str, item: WorkItem) -> Iterator[str]:
    if (is_same := share_a_reference(text, item.title)) is not None:
        yield "same reference" if is_same else "other reference"
