"""Finds what a mention of work is about: the noun phrase or ticket that "it", "the PR" or 这个 stands for."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence, Set
from dataclasses import dataclass
from functools import lru_cache

from agent.extractors.builtin.context import MessageContext
from agent.extractors.builtin.dialogue import DialogueTurn
from agent.extractors.builtin.same_work import leaves_refused
from agent.extractors.builtin.titles import Subject, specific_terms
from agent.language.action_text import has_pointer, points_back
from agent.language.lexicon import lexicon
from agent.language.noun_phrases import NounPhrase, noun_phrases
from agent.language.references import references_in
from agent.language.scorer import steps
from agent.language.script import has_han
from agent.language.terms import approx_word_count, related_groups, terms_of, vague_terms
from agent.language.word_classes import WordClass, is_verb_form, words_of
from domain.frames import Frame, Statement, WorkMention

TURNS_FOR_PHRASES = 10  # a ticket may be named further back
_DEMONSTRATIVE = re.compile(r"\b(?:that|this|those|these|such)\b|[这這那]")
_VERB_WITH_OBJECT = re.compile(
    r"(?: (?:[a-z]+ly|just|has|have)){0,2} (?P<verb>[a-z]+)(?: over| back| us| me)? (?:the|an?|their|our|his|her) "
)
_CLAUSE_CUES = frozenset({
    "problem", "asks", "question", "done", "need", "request", "call", "promise", "assign", "not", "social",
    "courtesy", "yes", "listed", "floor",
})  # fmt: skip


@dataclass(frozen=True, slots=True, eq=False)
class SubjectOption:
    phrase: NounPhrase | None  # None when the action names its work by itself
    source: DialogueTurn | None  # None for the mention's own message
    features: frozenset[str]

    @property
    def subject(self) -> Subject | None:
        return Subject(self.phrase.text, "clause:problem" in self.features) if self.phrase else None


def subject_options(context: MessageContext, mention: WorkMention, action: str) -> list[SubjectOption]:
    """`action` is the mention's action as it would stand in the title."""
    need = need_of(action)
    alone = SubjectOption(None, None, frozenset(_alone_features(mention, action, need)))
    if mention.form == "list" or any(references_in(action)):
        return [alone]
    options = []
    turns = [context.turn, *context.earlier]
    frames = [context.frame, *(turn.frame for turn in context.earlier[:TURNS_FOR_PHRASES])]
    repeats, echoes = _term_counts(*frames), _term_counts(*context.later).keys()
    own_terms, references = terms_of(action), set[str]()
    of_other_work = _terms_of_settled_work(context) if need in ("thin", "fair") else frozenset()
    for distance, turn in enumerate(turns):
        frame = turn.frame if distance else context.frame
        only_references = distance > (0 if need == "full" else TURNS_FOR_PHRASES)
        if only_references and not turn.has_reference:
            continue
        if distance and _is_about_other_work(context, mention, need, turn):
            continue
        placing = set(_turn_features(context, turn, distance)) if distance else set()
        for phrase, statement, shape in _described_phrases(frame):
            if (
                (only_references and not phrase.is_reference)
                or phrase.terms <= own_terms
                or (need == "pointer" and _is_the_actor(phrase, statement, frame))
                or (distance and not phrase.is_reference and not phrase.terms.isdisjoint(of_other_work))
                or _overlaps(phrase, statement, mention, frame)
            ):
                continue
            place = placing or set(_own_message_features(frame, mention, statement))
            if ("listed" in statement.cues and "list" in phrase.terms) or (
                "at other work" in place and need not in ("pointer", "none")
            ):
                continue
            features = {*shape, *place, *_relation_features(phrase, own_terms, repeats)}
            kind = "reference" if phrase.is_reference else "phrase"
            features |= set(_echo_features(phrase, frame, frames, echoes))
            if phrase.is_reference:
                number = phrase.text.split("#")[-1]
                since = f"references since:{min(3, len(references))}"
                features.add("reference repeated" if number in references else since)
                references.add(number)
            features |= {f"{kind} for {need}", *(f"{kind}:{each}" for each in place)}
            features |= {f"{need}:{each}" for each in place if each.startswith(("own:", "turns<"))}
            options.append(SubjectOption(phrase, turn if distance else None, frozenset(features)))
    return options if not action or (options and has_pointer(action)) else [alone, *options]


@lru_cache(maxsize=2)  # asked for each mention of a message
def _term_counts(*frames: Frame) -> Counter[str]:
    return Counter(term for frame in frames for term in frame.terms)


def _is_the_actor(phrase: NounPhrase, statement: Statement, frame: Frame) -> bool:
    """After "Acme sent the contract", "it" is the contract. What causes a problem may still be the thing to fix."""
    found = _VERB_WITH_OBJECT.match(frame.event.text, phrase.words[-1].end, statement.end)
    return bool(found and found["verb"] in lexicon().words["past"]) and "problem" not in statement.cues


def _terms_of_settled_work(context: MessageContext) -> frozenset[str]:
    """The words of recent work that has its owner and its day. The next promise, however quick, is another matter."""
    return frozenset[str]().union(*(item.terms for item in context.recent if item.owner and item.due))


def _is_about_other_work(context: MessageContext, mention: WorkMention, need: str, turn: DialogueTurn) -> bool:
    """Such a turn lends no subject to an action that has its own: after flour, butter is not "butter for the flour"."""
    if any(leaves_refused(context.frame, mention, item) for item in turn.items):
        return True
    is_own_thing = need in ("thin", "fair") or (need == "pointer" and not has_pointer(mention.action))  # 订十袋
    if not is_own_thing or context.is_fast_paced or turn.has_reference:
        return False
    return any(item.owner and item.likelihood > 0.5 for item in turn.items)


def _overlaps(phrase: NounPhrase, statement: Statement, mention: WorkMention, frame: Frame) -> bool:
    """Whether the phrase is made of the action's own words."""
    is_own_clause = statement in frame.statements[mention.clause : mention.clause + 1] and mention in frame.mentions
    return is_own_clause and any(word.text in mention.action for word in phrase.words)


def need_of(action: str) -> str:
    """How fully the action names its own subject: from "none", through "pointer" ("fix it"), up to "full"."""
    size = approx_word_count(specific_terms(action))
    if not action:
        return "none"
    if points_back(action):
        return "pointer"
    return "vague" if not size else "thin" if size <= 1 else "fair" if size <= 3.5 else "full"


def _alone_features(mention: WorkMention, action: str, need: str) -> Iterator[str]:
    words = words_of(action)
    nouns = [word for word in words[not has_han(action) :] if word.kind in (WordClass.NOUN, WordClass.REFERENCE)]
    yield from (
        "alone",
        f"alone:{need}",
        f"alone:{need}:{'han' if has_han(action) else 'latin'}",
        f"alone:{mention.intent}",
    )
    yield from (f"alone:nouns:{min(len(nouns), 4)}", f"alone:verb={words[0].key if words else ''}")
    yield from (f"alone:noun={word.key.removesuffix('s')}" for word in nouns[:3])
    yield from (
        f"alone:word={word.key}" for word in words if word.kind in (WordClass.DETERMINER, WordClass.PREPOSITION)
    )
    yield from (f"alone:{shape}" for word in nouns for shape in _word_shapes(word.text, word.kind))
    if _DEMONSTRATIVE.search(mention.action):
        yield "alone:demonstrative"
    yield from (f"alone:last:{word.kind}" for word in words[-1:])
    if mention.due:
        yield "alone:dated"


@lru_cache(maxsize=256)  # a message is looked at again by each promise that follows it
def _described_phrases(frame: Frame) -> list[tuple[NounPhrase, Statement, frozenset[str]]]:
    """Each phrase with its clause and those of its features that do not depend on the mention."""
    described = []
    phrases = noun_phrases(frame.event.text, frame.entities)
    for phrase in phrases:
        start = phrase.words[0].start
        if statement := next((each for each in frame.statements if each.start <= start < each.end), None):
            features = {*_phrase_features(phrase), *(f"clause:{cue}" for cue in statement.cues & _CLAUSE_CUES)}
            features |= set(steps("phrases", len(phrases), 1, 3, 8))
            facts = {
                "first in message": start == phrases[0].words[0].start,
                "opens clause": start - statement.start <= 4,
                "part of a longer one": any(phrase.terms < other.terms for other in phrases),
                "in the object": any(phrase.terms <= mention.terms for mention in frame.mentions),
                "beside a reference": not phrase.is_reference and any(other.is_reference for other in phrases),
            }
            described.append((phrase, statement, frozenset(features | {fact for fact in facts if facts[fact]})))
    return described


def _phrase_features(phrase: NounPhrase) -> Iterator[str]:
    first, head = phrase.words[0], phrase.words[-1]
    script = "han" if has_han(phrase.text) else "latin"
    yield from (
        f"{script}:words:{min(len(phrase.words), 5)}",
        f"{script}:first:{first.kind}",
        f"{script}:head:{head.kind}",
    )
    yield from steps(f"{script}:length", len(phrase.text), *((2, 4, 7) if script == "han" else (5, 12, 25)))
    yield f"head={head.key.removesuffix('s')}"
    for side, word in (("before", phrase.before), ("after", phrase.after)):
        yield from (f"{script}:{side}:{word.kind}", f"{side}={word.key}") if word else (f"{side}:edge",)
    opens_sentence = phrase.before is None or phrase.before.kind is WordClass.PUNCTUATION
    texts = [
        first.text[0].lower() + first.text[1:] if opens_sentence else first.text,
        *(word.text for word in phrase.words[1:]),
    ]
    yield from {shape for text in texts for shape in _word_shapes(text, first.kind)}
    yield from {f"{script}:holds:{word.kind}" for word in phrase.words}
    if len(phrase.words) > 1:
        yield f"first={first.key}"
        if is_verb_form(first.key):
            yield f"{script}:first may be a verb"
    if phrase.text.startswith("the "):
        yield "has an article"
    if is_verb_form(head.key):
        yield f"{script}:head may be a verb"
    if phrase.terms <= vague_terms():
        yield "vague"
    if any(word.key in lexicon().words["personal"] for word in phrase.words):
        yield "personal"


def _word_shapes(text: str, kind: WordClass) -> Iterator[str]:
    shapes = {
        "reference": kind is WordClass.REFERENCE,
        "capital": text.istitle(),
        "acronym": any(map(str.isupper, text[1:])),
        "digit": any(map(str.isdigit, text)),
        "compound": any(mark in text for mark in "-_./"),
        "quoted": not text[0].isalnum(),
    }
    return (shape for shape, holds in shapes.items() if holds)


def _own_message_features(frame: Frame, mention: WorkMention, statement: Statement) -> Iterator[str]:
    own = frame.statements[mention.clause]
    offset = frame.statements.index(statement) - mention.clause
    side = "own:same clause" if not offset else "own:before" if offset < 0 else "own:after"
    yield from (side, f"{side}:{min(3, abs(offset))}")
    if statement.sentence == own.sentence:
        yield f"{side}, same sentence"
    between = range(*sorted((mention.clause, mention.clause + offset)))
    if any(
        other is not mention and (other.clause in between or other.clause == mention.clause + offset)
        for other in frame.mentions
    ):
        yield "at other work"


def _turn_features(context: MessageContext, turn: DialogueTurn, distance: int) -> Iterator[str]:
    frame, said = context.frame, turn.frame
    yield "earlier"
    yield from (f"turns<{step}" for step in (2, 3, 5, 8, 15) if distance < step)
    yield from steps("minutes", (frame.event.time - said.event.time).total_seconds() / 60, 5, 20, 120)
    yield from steps("own words", approx_word_count(frame.terms), 2, 5)
    facts = {
        "same speaker": said.speaker == frame.speaker,
        "to the speaker": said.addressee is not None and said.addressee == frame.speaker,
        "by the addressee": said.speaker is not None and said.speaker == frame.addressee,
        "turn shares words": not said.terms.isdisjoint(frame.terms),
        "turn has a problem": said.has("problem"),
        "turn calls for someone": said.has("call", "request", "need"),
        "the open problem": turn is context.open_problem,
        "turn has work": any(item.likelihood > 0.4 and item.owner not in (None, frame.speaker) for item in turn.items),
        "thread's root": said.event.message == frame.event.reply_to,
        "past a new ticket": any(other.has_reference for other in context.earlier[: distance - 1]),
        "last by another": turn is next((t for t in context.earlier if t.frame.speaker != frame.speaker), None),
    }
    yield from (fact for fact, holds in facts.items() if holds)


def _relation_features(phrase: NounPhrase, own_terms: frozenset[str], repeats: Counter[str]) -> Iterator[str]:
    counts = [repeats[term] for term in phrase.terms]
    yield from steps("often said", max(counts), 1, 2, 3)
    yield from steps("all often said", min(counts), 1)
    if not phrase.terms.isdisjoint(own_terms):
        yield "shares words"
    if not related_groups(phrase.terms).isdisjoint(related_groups(own_terms)):
        yield "related words"


def _echo_features(phrase: NounPhrase, said: Frame, recent: Sequence[Frame], later: Set[str]) -> Iterator[str]:
    """The subject of a talk is taken up by others, and comes back after the promise."""
    if not later.isdisjoint(phrase.terms):
        yield "all said again later" if phrase.terms <= later else "partly said again later"
    if any(other.speaker != said.speaker and not phrase.terms.isdisjoint(other.terms) for other in recent):
        yield "said by another too"
