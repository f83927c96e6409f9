"""Finds the todos that a message may report as done. A wrong closure costs more than a missed one.

Rules first throw out what cannot be a report on a todo: a question, a condition, a part, a neighbour. A scorer weighs
the rest, and `Report.bounded` keeps its verdict within what the words themselves support.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import lru_cache

from agent.extractors.builtin.context import MessageContext
from agent.extractors.builtin.known_work import WorkItem, unique
from agent.extractors.builtin.same_work import is_about_a_neighbour, names_a_piece
from agent.extractors.builtin.titles import specific_terms
from agent.language.contrast import lacks_a_name
from agent.language.lexicon import lexicon
from agent.language.terms import approx_word_count, characters_of, kin_of, terms_of, vague_terms, verb_terms
from agent.language.tokens import HAN, folded, is_han, tokenize
from agent.language.word_classes import WordClass, words_of
from domain.frames import Frame, Statement

CLOSES = 0.55  # below this chance a closure is only suggested
WEAK = 0.5
BEYOND_DOUBT = 0.72  # from here the scorer is believed although the words are loose
CERTAIN = 0.85
OUTRIGHT = 0.75  # for a plain report: sure, yet later news can still overrule it
_RESERVATIONS = ("asks", "question", "guess", "condition", "awaiting", "not", "unfinished", "signoff", "unreal")
_LOOKING_AHEAD = ("when", "not", "progress", "asks", "promise", "request", "call", "need", "handover", "restate")
_INFLECTED = re.compile(rf"([{HAN}]{{1,2}}?)(?:[好完掉上过妥]|[回出过][来去]?)?了")


@dataclass(frozen=True, slots=True)
class Report:
    """A clause that may report an item as done."""

    item: WorkItem
    clause: Statement
    is_about_it: bool  # it names the item, or stands in its thread
    repeats_verb: bool  # "sent", for "Send the budget"
    says_done: bool  # it has a word of being done
    leaves_work: bool  # it tells of a beginning, or of something still to do
    may_be_a_piece: bool  # "the report's cover", but also "the failure pager" for an alert on failures
    may_be_other: bool  # it has a noun of its own, and lacks a name that the title has
    is_clear: bool  # its verb ends this work, nothing is denied, and it is no passing remark in a fast meeting
    is_outright: bool

    def bounded(self, chance: float) -> float:
        """A scorer's chance, held to what the words support."""
        if self.leaves_work or (self.may_be_a_piece and chance < CERTAIN):
            return min(chance, WEAK)
        if not self.says_done:  # "the red bags are at the dock"
            is_likely = self.is_about_it and self.is_clear and not self.may_be_other and chance >= BEYOND_DOUBT
            return CLOSES if is_likely else min(chance, WEAK)
        if self.may_be_other:
            return chance if self.is_about_it and chance >= BEYOND_DOUBT else min(chance, WEAK)
        if self.is_about_it and self.is_outright:
            return max(chance, OUTRIGHT)
        return chance if (self.is_about_it and self.is_clear) or chance >= BEYOND_DOUBT else min(chance, WEAK)


def possible_reports(context: MessageContext) -> Iterator[Report]:
    frame = context.frame
    named = list(filter(context.is_in_mind, context.overlaps))
    if frame.has("done", "link"):
        items = unique(named, filter(context.is_in_mind, context.own), context.recent if context.turn.thread else ())
    else:  # "lid shuts lovely" may mean it too
        items = [] if frame.has(*_LOOKING_AHEAD) else [item for item in named if item in context.own]
    return (_report(context, item, clause) for item in items if (clause := _reporting_clause(frame, item)))


def _reporting_clause(frame: Frame, item: WorkItem) -> Statement | None:
    clauses = [s for s in frame.statements if not s.cues.isdisjoint(("done", "link"))] or frame.statements
    if not (plain := [clause for clause in clauses if not _has_reservation(frame, clause)]):
        return None
    if any(_keeps_it_open(statement, item) for statement in frame.statements if _may_concern(statement, item)):
        return None
    if any(
        mention.terms & specific_terms(item.title) and "ambiguous" not in mention.marks for mention in frame.mentions
    ):
        return None  # somebody is still to do it
    clause = max(plain, key=lambda each: (_naming(each, item), sum(_naming(s, item) for s in frame.sentence_of(each))))
    naming = clause if _naming(clause, item) else max(frame.statements, key=lambda each: _naming(each, item))
    is_other = is_about_a_neighbour(frame.event.text[naming.start : naming.end], item)
    return None if is_other or any(_names_a_part(frame, each, item) for each in (clause, naming)) else clause


def _report(context: MessageContext, item: WorkItem, clause: Statement) -> Report:
    frame, lists = context.frame, lexicon().words
    verbs = _past_verbs(frame, clause)
    repeats_verb = any(_is_verb_of(verb, item) for verb in verbs)
    says_finished = not clause.cues.isdisjoint(("done.word", "done.ding", "done.ready")) or not verbs.isdisjoint(
        lists["completing"]
    )
    is_akin = not kin_of(terms_of(" ".join(verbs))).isdisjoint(kin_of(item.terms))
    # "Sort out the boiler" does not say how, so "replaced" may finish it.
    takes_any_verb = any(word.key in (*lists["light"], "fix") for word in words_of(item.title)[:1])
    goes_on = frame.has("remaining") or any("progress" in s.cues for s in frame.statements if _may_concern(s, item))
    goes_on |= _adds_what_is_left(context, clause, item)
    goes_on |= bool(verbs) and verbs <= lists["beginning"] and not repeats_verb
    has_final_verb = not verbs or repeats_verb or says_finished or is_akin or takes_any_verb
    has_other_noun = not _nouns(frame).isdisjoint(clause.terms - item.context - verb_terms())
    may_be_other = has_other_noun and not context.turn.thread and lacks_a_name(frame.event.text, item.title)
    is_last = context.recent.get(item) == 0 and not _nouns(frame)
    is_about_it = bool(context.turn.thread and item in context.recent) or is_last or _names(frame, item, repeats_verb)
    may_be_other |= frame.has("done_with") and not is_about_it
    return Report(
        item,
        clause,
        is_about_it=is_about_it,
        repeats_verb=repeats_verb,
        says_done=frame.has("done", "link"),
        leaves_work=goes_on,
        may_be_a_piece=names_a_piece(frame.event.text[clause.start : clause.end], item),
        may_be_other=may_be_other,
        is_clear=has_final_verb and not frame.has("not", "refuse") and not context.is_lively,
        is_outright=(says_finished or repeats_verb)
        and not frame.has("not", "refuse")
        and _is_plain(context, clause, item),
    )


def _naming(clause: Statement, item: WorkItem) -> int:
    return len(clause.terms & item.context) + len(clause.terms & item.terms)


def _may_concern(clause: Statement, item: WorkItem) -> bool:
    """Whether a clause names the item, or too little else to be about other work."""
    return bool(clause.terms & item.terms) or approx_word_count(clause.terms - item.context) < 1.5


def _has_reservation(frame: Frame, clause: Statement) -> bool:
    """An "if" before it, or a bare "right?" after it, counts too."""
    sentence = frame.sentence_of(clause)
    is_conditional = any("condition" in other.cues for other in sentence if other.start < clause.start)
    is_asked = "asks" in sentence[-1].cues and not sentence[-1].terms
    return is_conditional or is_asked or not clause.cues.isdisjoint(_RESERVATIONS)


def _keeps_it_open(clause: Statement, item: WorkItem) -> bool:
    cues = clause.cues
    if not cues.isdisjoint(("unfinished", "blocked", "awaiting")) or ("move" in cues and clause.days):
        return True
    if "cancel.word" in cues and not item.title.lower().startswith(("cancel", "取消")):
        return True
    return not cues.isdisjoint(("asks", "guess", "condition")) and not clause.terms.isdisjoint(item.terms)


def _names_a_part(frame: Frame, clause: Statement, item: WorkItem) -> bool:
    """The first section is a part of the work, unless a section is what was promised."""
    text, title = folded(frame.event.text[clause.start : clause.end]), folded(item.title)
    return "part" in clause.cues and not any(word in text and word in title for word in lexicon().words["portion"])


def _adds_what_is_left(context: MessageContext, clause: Statement, item: WorkItem) -> bool:
    """Whether a later clause tells of work still to do, and is not about another of the speaker's todos."""
    others = frozenset().union(*(other.terms for other in context.own if other is not item)) - item.terms
    later = (each for each in context.frame.statements if each.start > clause.start and each.terms.isdisjoint(others))
    return any(not each.cues.isdisjoint(("unfinished", "left")) for each in later)


def _names(frame: Frame, item: WorkItem, repeats_verb: bool) -> bool:
    """Whether the message names the item's subject, or something akin. The same verb alone may be about anything."""
    said, wanted = _nouns(frame), specific_terms(item.title)
    verb = terms_of(words_of(item.title)[0].text) if words_of(item.title) else frozenset()
    if frame.has("done_with"):  # "done with lunch" is about the meal, even for someone who promised to order one
        return bool((said & wanted) - terms_of(" ".join(lexicon().words["personal"])))
    if said & (item.context - verb) or (frame.terms & wanted) - verb:
        return True
    if repeats_verb:  # with the verb, a vague word will do: "tickets are booked"
        said, wanted = frame.terms - verb, item.terms - verb
    shares_characters = len(characters_of(said) & characters_of(wanted - verb)) > repeats_verb
    return shares_characters or (repeats_verb and bool(said & wanted or kin_of(said) & kin_of(wanted)))


@lru_cache(maxsize=1)  # asked for each item that the message may report on
def _nouns(frame: Frame) -> frozenset[str]:
    words = words_of(frame.event.text, frame.entities)
    nouns = (word.text for word in words if word.kind in (WordClass.NOUN, WordClass.REFERENCE))
    return terms_of(" ".join(nouns)) - vague_terms()


def _past_verbs(frame: Frame, clause: Statement) -> set[str]:
    """In their base forms. A Chinese verb counts when 了 follows it."""
    lists, text = lexicon(), frame.event.text[clause.start : clause.end]
    english = {lists.base_forms[token.key] for token in tokenize(text) if token.key in lists.words["past"]}
    stems = (stem for found in _INFLECTED.findall(folded(text)) for stem in (found, found[-1]))
    return english | lists.words["verb"].intersection(stems)


def _is_verb_of(verb: str, item: WorkItem) -> bool:
    title = folded(item.title)
    return verb in title if is_han(verb) else verb == title.partition(" ")[0] != "get"


def _is_plain(context: MessageContext, clause: Statement, item: WorkItem) -> bool:
    """Whether the owner speaks of this very work and of nothing else.

    Work is seldom finished minutes after it was promised, so a scorer learns to doubt even such a report.
    """
    if context.is_lively and not context.turn.thread:
        return False
    if item not in context.own or "done" not in clause.cues or not clause.cues.isdisjoint(("hedge", "move")):
        return False
    if any(context.frame.statements[mention.clause] is clause for mention in context.frame.mentions):
        return False
    words = words_of(context.frame.event.text[clause.start : clause.end])
    other = (
        terms_of(" ".join(word.text for word in words if word.kind is WordClass.NOUN)) - item.context - vague_terms()
    )
    if named := clause.terms & specific_terms(item.title):
        rivals = [each for each in context.own if each is not item and named <= each.terms]
        return not rivals and not other - verb_terms()
    spoken_of = [each for each in context.recent if each in context.own]
    is_bare = not other if context.turn.thread else not _nouns(context.frame) and context.recent.get(item) == 0
    return is_bare and spoken_of == [item] and approx_word_count(context.frame.terms) <= 3
