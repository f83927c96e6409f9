"""Finds the todos that a message may report as done. A wrong closure costs more than a missed one.

Rules first throw out what cannot be a report on a todo: a question, a condition, news of a part or of similar work.
A scorer weighs the rest, and `Report.bounded` keeps its verdict within what the words themselves support.
"""

import math
import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache, lru_cache

from agent.extractors.builtin.context import MessageContext
from agent.extractors.builtin.known_work import WorkItem, unique
from agent.extractors.builtin.same_work import is_about_a_similar_thing, names_a_piece, names_a_share
from agent.extractors.builtin.titles import specific_terms
from agent.language.contrast import lacks_a_name, swap_a_name
from agent.language.lexicon import lexicon
from agent.language.terms import approx_word_count, characters_of, related_groups, terms_of, vague_terms, verb_terms
from agent.language.tokens import HAN, folded, is_han, tokenize
from agent.language.word_classes import WordClass, words_of
from domain.frames import Frame, Statement

CLOSES = 0.55  # below this chance a closure is only suggested
WEAK = 0.5
BEYOND_DOUBT = 0.72  # from here the scorer is believed although the words are loose
CHANCE_NEEDED = {0: 0.3, 1: 0.48, 2: 0.58, 3: BEYOND_DOUBT}  # by the number of doubts that the words leave
OUTRIGHT = 0.75  # for a plain report: sure, yet later news can still overrule it
_RESERVATIONS = (
    "asks", "question", "guess", "condition", "awaiting", "not", "unfinished", "signoff", "unreal", "setback",
    "promise.will", "promise.going",
)  # fmt: skip
_FINISHED = ("done.word", "done.ding", "done.ready")
_LOOKING_AHEAD = ("when", "progress", "asks", "promise", "request", "call", "need", "handover", "restate")
_INFLECTED = re.compile(rf"([{HAN}]{{1,2}}?)(?:[好完掉上过妥开]|[回出过][来去]?)?了")
_RELATIVE_CLAUSE = re.compile(r"\b(?:the|those|these)(?: \w+){1,3} (?:I|i|we|you|they) \w+")  # "the bugs we found"
# No list has the verbs of every trade: "denailed", "retensioned".
_PAST_FORM = re.compile("[a-z]{3,20}[a-df-z]ed")


@dataclass(frozen=True, slots=True)
class Report:
    """A clause that may report an item as done."""

    item: WorkItem
    clause: Statement
    is_about_it: bool  # it names the item, or stands in its thread
    is_related: bool  # it has the title's verb, or a word related to one of the title's
    repeats_verb: bool  # "sent", for "Send the budget"
    says_done: bool  # it has a word of being done
    ends_it: bool  # its verb is one that ends this work
    leaves_work: bool  # it tells of a beginning, or of something still to do
    has_other_verb: bool  # "paused the redirect": what has become of it is not what was promised
    may_be_a_piece: bool  # "the report's cover", but also "the failure pager" for an alert on failures
    may_be_other: bool  # it has a noun of its own, and lacks a name that the title has
    is_other: bool  # it names somebody else, or a private errand
    is_owners: bool  # the owner says it, or is named in it
    is_in_passing: bool  # said in a fast meeting, where much else is going on
    is_outright: bool

    def bounded(self, chance: float) -> float:
        """A scorer's chance, held to what the words support."""
        if self.leaves_work or self.is_other or self.has_other_verb:
            return min(chance, WEAK)
        if self.is_about_it and self.is_outright and not (self.may_be_other or self.may_be_a_piece):
            return max(chance, OUTRIGHT)
        if chance < self._chance_needed():
            return min(chance, WEAK)
        return max(chance, CLOSES) if self.says_done else CLOSES

    def _chance_needed(self) -> float:
        """The looser the words, the surer the scorer has to be."""
        if not self.says_done:  # "the red bags are at the dock"
            is_clear = self.is_about_it and self.ends_it and not (self.may_be_other or self.is_in_passing)
            return CHANCE_NEEDED[2] if is_clear else math.inf
        doubts = (
            not self.is_about_it,
            not (self.is_about_it or self.is_related),
            not self.is_owners,
            self.may_be_other,
            self.may_be_a_piece,
        )
        needed = CHANCE_NEEDED.get(sum(doubts), math.inf)
        return needed if self.ends_it and not self.is_in_passing else max(needed, BEYOND_DOUBT)


def possible_reports(context: MessageContext) -> Iterator[Report]:
    frame = context.frame
    named = list(filter(context.may_refer_to, context.overlaps))
    if frame.has("done", "link"):
        items = unique(named, filter(context.may_refer_to, context.own), context.recent if context.turn.thread else ())
    else:  # "lid shuts lovely" may mean it too
        items = [] if frame.has(*_LOOKING_AHEAD) else [item for item in named if item in context.own]
    return (_report(context, item, clause) for item in items if (clause := _reporting_clause(frame, item)))


def _reporting_clause(frame: Frame, item: WorkItem) -> Statement | None:
    clauses = _done_clauses(frame) or [each for each in frame.statements if _naming(each, item)]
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
    is_other = is_about_a_similar_thing(frame.event.text[naming.start : naming.end], item)
    return None if is_other or any(_names_a_part(frame, each, item) for each in (clause, naming)) else clause


def _report(context: MessageContext, item: WorkItem, clause: Statement) -> Report:
    frame, text = context.frame, context.frame.event.text[clause.start : clause.end]
    verbs = _past_verbs(text)
    repeats_verb = any(_is_verb_of(verb, item) for verb in verbs)
    says_finished = not (clause.cues.isdisjoint(_FINISHED) and verbs.isdisjoint(lexicon().words["completing"]))
    has_final_verb = not verbs or repeats_verb or says_finished or "done.wan" in clause.cues or _may_end(verbs, item)
    is_denied = any(not s.cues.isdisjoint(("not", "refuse")) for s in frame.statements if _may_concern(s, item))
    other_nouns = _nouns(frame) & (clause.terms - item.context - verb_terms())
    is_named = _names(frame, item, repeats_verb)
    is_reply = bool(context.turn.thread and item in context.recent)
    is_about_it = is_named or is_reply or (context.recent.get(item) == 0 and not _nouns(frame))
    lacks_its_name = bool(other_nouns) and not context.turn.thread and lacks_a_name(frame.event.text, item.title)
    is_private = not other_nouns.isdisjoint(_private_terms()) and clause.terms.isdisjoint(item.terms - verb_terms())
    return Report(
        item,
        clause,
        is_about_it=is_about_it,
        is_related=repeats_verb or not related_groups(clause.terms).isdisjoint(related_groups(item.terms)),
        repeats_verb=repeats_verb,
        says_done=_says_done(frame, clause) or bool(frame.event.attachments),
        ends_it=has_final_verb and not is_denied,
        leaves_work=_goes_on(context, clause, item) or (not repeats_verb and _is_first_step(frame, clause, item)),
        has_other_verb=not all(map(is_han, verbs))
        and not (repeats_verb or says_finished or _relate_to_title(verbs, item)),
        may_be_a_piece=names_a_piece(text, item) or (is_reply and not is_named and bool(other_nouns)),
        may_be_other=lacks_its_name,
        is_other=is_private or swap_a_name(text, item.title) or (frame.has("done_with") and not is_about_it),
        is_owners=item in context.own or item.owner in clause.people,
        is_in_passing=context.is_fast_paced,
        is_outright=(says_finished or repeats_verb) and not is_denied and _is_plain(context, clause, item),
    )


@lru_cache(maxsize=1)  # asked for each item that the message may report on
def _done_clauses(frame: Frame) -> list[Statement]:
    return [clause for clause in frame.statements if _says_done(frame, clause)]


def _says_done(frame: Frame, clause: Statement) -> bool:
    text = frame.event.text[clause.start : clause.end]
    forms = {cue for cue in clause.cues if cue.startswith("done.") or cue == "link"}
    if forms - {"done.i", "done.clipped"}:
        return "not" not in clause.cues
    if forms:  # unless its verb only describes a noun
        return "not" not in clause.cues and not _RELATIVE_CLAUSE.search(text)
    return "problem" not in clause.cues and any(_PAST_FORM.fullmatch(token.key) for token in tokenize(text))


def _may_end(verbs: frozenset[str], item: WorkItem) -> bool:
    """A verb ends work that is related to it, and any ends work as vague as "Sort out the boiler"."""
    takes_any_verb = any(word.key in (*lexicon().words["light"], "fix") for word in words_of(item.title)[:1])
    return takes_any_verb or _relate_to_title(verbs, item)


def _relate_to_title(verbs: frozenset[str], item: WorkItem) -> bool:
    said = terms_of(" ".join(verbs))
    return bool(said & item.terms or related_groups(said) & related_groups(item.terms))


def _is_first_step(frame: Frame, clause: Statement, item: WorkItem) -> bool:
    """Whether the verb tells only of a beginning ("looked at") or of getting ready ("bought the paint")."""
    lists, verbs = lexicon().words, _past_verbs(frame.event.text[clause.start : clause.end])
    if verbs and verbs <= lists["preparing"]:
        return not (_relate_to_title(verbs, item) or folded(item.title).startswith(tuple(lists["obtaining"])))
    others = (each for each in frame.statements if each.start > clause.start or _naming(each, item))
    goes_further = "done.wan" in clause.cues or any("done" in each.cues for each in others if each is not clause)
    return bool(verbs) and verbs <= lists["beginning"] and not goes_further


@cache
def _private_terms() -> frozenset[str]:
    return terms_of(" ".join(lexicon().words["personal"]))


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
    if {"promise.will", "done.word"} <= cues:  # "I'll get those done today"
        return True
    if "cancel.needless" in cues and not clause.terms.isdisjoint(item.terms):
        return True
    if "cancel.word" in cues and not item.title.lower().startswith(("cancel", "取消")):
        return True
    return not cues.isdisjoint(("asks", "guess", "condition")) and not clause.terms.isdisjoint(item.terms)


def _names_a_part(frame: Frame, clause: Statement, item: WorkItem) -> bool:
    """The first section is a part of the work, unless a section is what was promised."""
    text, title = folded(frame.event.text[clause.start : clause.end]), folded(item.title)
    return names_a_share(text, item) or (
        "part" in clause.cues and not any(word in text and word in title for word in lexicon().words["portion"])
    )


def _goes_on(context: MessageContext, clause: Statement, item: WorkItem) -> bool:
    """Whether the message tells of work still to do, other than on another of the speaker's todos."""
    others = frozenset().union(*(other.terms for other in context.own if other is not item)) - item.terms
    for each in context.frame.statements:
        is_concerned = each is clause or _may_concern(each, item)
        follows = each.start > clause.start and each.terms.isdisjoint(others)
        if is_concerned and "progress" in each.cues and (each is clause or _naming(each, item) or not each.terms):
            return True
        if (is_concerned or follows) and "remaining" in each.cues:
            return True
        if follows and ("unfinished" in each.cues or ("left" in each.cues and not _is_all_done(each))):
            return True
    return False


def _is_all_done(clause: Statement) -> bool:
    """As in "the rest are done too", which leaves nothing."""
    return "done" in clause.cues and clause.cues.isdisjoint(("not", "progress", "promise"))


def _names(frame: Frame, item: WorkItem, repeats_verb: bool) -> bool:
    """Whether the message names the item's subject, or something related. The same verb alone may be about anything."""
    said, wanted = _nouns(frame), specific_terms(item.title)
    verb = terms_of(words_of(item.title)[0].text) if words_of(item.title) else frozenset()
    if frame.has("done_with"):  # "done with lunch" is about the meal, even for someone who promised to order one
        return bool((said & wanted) - _private_terms())
    if said & (item.context - verb) or (frame.terms & wanted) - verb:
        return True
    if repeats_verb:  # with the verb, a vague word will do: "tickets are booked"
        said, wanted = frame.terms - verb, item.terms - verb
    shares_characters = len(characters_of(said) & characters_of(wanted - verb)) > repeats_verb
    return shares_characters or (repeats_verb and bool(said & wanted or related_groups(said) & related_groups(wanted)))


@lru_cache(maxsize=1)  # asked for each item that the message may report on
def _nouns(frame: Frame) -> frozenset[str]:
    words = words_of(frame.event.text, frame.entities)
    nouns = (word.text for word in words if word.kind in (WordClass.NOUN, WordClass.REFERENCE))
    return terms_of(" ".join(nouns)) - vague_terms()


@lru_cache(maxsize=4)  # asked for each item that the message may report on
def _past_verbs(text: str) -> frozenset[str]:
    """In their base forms, where those are known. A Chinese verb counts when 了 follows it."""
    lists, keys = lexicon(), [token.key for token in tokenize(_RELATIVE_CLAUSE.sub("", text))]
    english = {
        lists.base_forms.get(key, key) for key in keys if key in lists.words["past"] or _PAST_FORM.fullmatch(key)
    }
    stems = (stem for found in _INFLECTED.findall(folded(text)) for stem in (found, found[-1]))
    return lists.words["verb"].intersection(stems) | english


def _is_verb_of(verb: str, item: WorkItem) -> bool:
    title = folded(item.title)
    if is_han(verb):
        return verb in title
    own = title.partition(" ")[0]
    return own != "get" and verb in (own, f"{own}d", f"{own}ed")


def _is_plain(context: MessageContext, clause: Statement, item: WorkItem) -> bool:
    """Whether the owner speaks of this very work and of nothing else.

    Work is seldom finished minutes after it was promised, so a scorer learns to doubt even such a report.
    """
    if item not in context.own or "done" not in clause.cues or not clause.cues.isdisjoint(("hedge", "move")):
        return False
    if context.is_fast_paced and not context.turn.thread:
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
