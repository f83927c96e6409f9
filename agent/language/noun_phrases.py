"""Finds the noun phrases of a message."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import groupby

from agent.language.chinese_order import is_noun_phrase
from agent.language.lexicon import lexicon
from agent.language.script import has_han
from agent.language.terms import terms_of
from agent.language.tokens import is_han
from agent.language.word_classes import Word, WordClass, as_written, is_verb_form, words_of

MAX_WORDS = 5  # of one run of nouns
MAX_PHRASES = 40  # of one message
_NOMINAL = (WordClass.NOUN, WordClass.ADJECTIVE, WordClass.NUMBER)
# Chinese words that say something of a thing.
_PREDICATE = re.compile("^[不没要先去来有是在太很别]|.[到好完够了掉来去成是要给着得]$")
_NO_NOUN = re.compile(r"...(?:[^fpsg]ic|ous|ful|less|ed)$|^\d+$")
_TICKET_NUMBER = re.compile(r"(?!20[0-3]\d$)\d{3,6}")  # not a year
_LINKING = ("of", "for", "in", "on", "的")


@dataclass(frozen=True, slots=True, eq=False)
class NounPhrase:
    text: str  # fit for a title: "the login page"
    words: tuple[Word, ...]
    before: Word | None  # the words on either side of it
    after: Word | None
    terms: frozenset[str]

    @property
    def is_reference(self) -> bool:
        return self.words[0].kind is WordClass.REFERENCE


def noun_phrases(text: str, entities: tuple[tuple[int, int], ...] = ()) -> tuple[NounPhrase, ...]:
    """Where the tagging is unsure, several overlapping phrases are given, for a scorer to choose from."""
    words = words_of(text, entities)
    spans = [(at, at + 1) for at, word in enumerate(words) if word.kind is WordClass.REFERENCE]
    runs = list(_runs(words))
    for (start, end), following in zip(runs, [*runs[1:], None], strict=False):
        spans += _within(words, start, end)
        if following and (joined := _joined(words, (start, end), following)):
            spans.append(joined)
    phrases = (_phrase(text, words, *span) for span in sorted(set(spans))[:MAX_PHRASES])
    return tuple(phrase for phrase in phrases if phrase.terms and _has_a_noun(phrase.words) and _is_a_name(phrase))


def _runs(words: Sequence[Word]) -> Iterator[tuple[int, int]]:
    """Runs of nouns and their modifiers. Chinese verbs of two characters serve as nouns too: 退款回调."""

    def is_nominal(at: int) -> bool:
        word = words[at]
        if word.kind is not WordClass.VERB or not is_han(word.key):
            return word.kind in _NOMINAL and not _PREDICATE.search(word.key)
        is_inflected = at + 1 < len(words) and words[at + 1].key in "了着过"
        return len(word.key) == 2 and not (is_inflected or _PREDICATE.search(word.key))

    for nominal, positions in groupby(range(len(words)), key=is_nominal):
        if nominal:
            run = list(positions)
            yield run[0], run[-1] + 1


def _within(words: Sequence[Word], start: int, end: int) -> Iterator[tuple[int, int]]:
    """The whole run, and the run without a first or last word that may be a verb."""

    def is_doubtful(word: Word) -> bool:
        return word.kind is not WordClass.NOUN or is_verb_form(word.key)

    starts = [
        start,
        *(at + 1 for at in range(start, end - 1) if is_doubtful(words[at]) and (at == start or is_han(words[at].key))),
    ]
    ends = [end, *(at for at in range(start + 1, end) if is_doubtful(words[at]))]
    for first in starts[-MAX_WORDS:]:
        yield from ((first, last) for last in ends if 0 < last - first <= MAX_WORDS and _can_end(words[last - 1]))


def _has_a_noun(words: Sequence[Word]) -> bool:
    return any(
        word.kind in (WordClass.NOUN, WordClass.REFERENCE, WordClass.NUMBER) or word.key in lexicon().words["compound"]
        for word in words
    )


def _is_a_name(phrase: NounPhrase) -> bool:
    """Unknown words count as nouns, so this weeds out the likely verbs and adjectives: "cert expires", "atomic"."""
    head, lists = phrase.words[-1], lexicon().words
    if has_han(phrase.text):
        return is_noun_phrase(phrase.text)
    if head.key in lists["finite"] or head.key in lists["contrasting"]:
        return False
    is_lone = len(phrase.words) == 1 and head.kind is not WordClass.REFERENCE
    return not (is_lone and _NO_NOUN.search(head.key) and not _TICKET_NUMBER.fullmatch(head.key))


def _can_end(word: Word) -> bool:
    if word.kind is WordClass.VERB:
        return word.key in lexicon().words["compound"]
    if word.kind is WordClass.NUMBER:
        return len(word.key) >= 3 and word.key.isascii()  # a version, or a ticket's number
    return word.kind is not WordClass.ADJECTIVE or (len(word.key) == 2 and is_han(word.key))


def _joined(words: Sequence[Word], one: tuple[int, int], other: tuple[int, int]) -> tuple[int, int] | None:
    """Two runs with a linking word between them: "docs for the importer", 河西店的冷柜."""
    between = [word.key for word in words[one[1] : other[0]]]
    is_linked = bool(between) and between[0] in _LINKING and between[1:] in ([], ["the"], ["our"], ["a"])
    fits = other[1] - one[0] <= MAX_WORDS + 2 and _can_end(words[other[1] - 1])
    return (one[0], other[1]) if is_linked and fits else None


def _phrase(text: str, words: Sequence[Word], start: int, end: int) -> NounPhrase:
    own, before = tuple(words[start:end]), words[start - 1] if start else None
    phrase = as_written(text, own)
    opener = next(
        (word for word in reversed(words[max(0, start - 3) : start]) if word.kind is not WordClass.ADJECTIVE), None
    )
    if (
        opener
        and opener.kind is WordClass.DETERMINER
        and own[0].kind is not WordClass.REFERENCE
        and not has_han(phrase)
    ):
        phrase = f"the {phrase}"
    elif (before is None or before.kind is WordClass.PUNCTUATION) and _has_only_a_sentence_capital(own):
        phrase = phrase[0].lower() + phrase[1:]
    return NounPhrase(phrase, own, before, words[end] if end < len(words) else None, terms_of(phrase))


def _has_only_a_sentence_capital(words: Sequence[Word]) -> bool:
    is_common = words[0].kind is WordClass.ADJECTIVE or is_verb_form(words[0].key)
    return is_common and words[0].text.istitle() and all(word.text.islower() for word in words[1:])
