"""Splits a message into words and gives each a rough part of speech.

English is tagged from the word lists in cues/en.toml and the neighbouring words, Chinese by jieba.
"""

import re
from collections.abc import Iterator, Sequence
from enum import StrEnum
from functools import lru_cache
from itertools import groupby, pairwise
from typing import NamedTuple

from agent.language.lexicon import lexicon
from agent.language.references import references_in
from agent.language.tokens import BREAKS, LINK, QUOTE, WHO, Token, folded, is_han, tokenize

MAX_QUOTED_NAME = 40  # characters; anything longer in quotation marks is speech or code, not a name
_REFERENCE = "<reference>"
_NAME_SHAPE = re.compile(r".*[\d_.]|.[^A-Z]*[A-Z].*[a-z]|[^a-z]*[a-z].*[A-Z]")  # as in v2, GitHub and iOS
# No noun holds these.
_CHINESE_GRAMMAR = re.compile("[我你他她这吗呢吧啦啲嘅咗喎嚟唔冇]|真系|^[都还也就没很][都还也就没不是要有在]")
_BEFORE_A_VERB = frozenset({
    "i", "we", "you", "they", "he", "she", "to", "will", "would", "can", "could", "should", "must", "may", "might",
    "not", "please", "do", "does", "did",
})  # fmt: skip


class WordClass(StrEnum):
    NOUN = "noun"
    VERB = "verb"
    ADJECTIVE = "adjective"
    NUMBER = "number"
    REFERENCE = "reference"  # a ticket or a pull request
    DETERMINER = "determiner"
    PREPOSITION = "preposition"
    PUNCTUATION = "punctuation"
    OTHER = "other"


class Word(NamedTuple):
    text: str  # as written; for a reference, its label
    key: str  # lower case and Simplified
    kind: WordClass
    start: int
    end: int


_JIEBA_CLASSES = {
    **dict.fromkeys(("n", "nr", "nrt", "nrfg", "ns", "nt", "nz", "ng", "vn", "an", "j", "l", "s", "x"), WordClass.NOUN),
    **dict.fromkeys(("a", "b", "f", "k", "ag"), WordClass.ADJECTIVE),
    **dict.fromkeys(("v", "vg"), WordClass.VERB),
    "m": WordClass.NUMBER,
    "p": WordClass.PREPOSITION,
}


@lru_cache(maxsize=2048)  # a title is looked at again by each message that may bear on it
def words_of(text: str, entities: tuple[tuple[int, int], ...] = ()) -> tuple[Word, ...]:
    """`entities` are the spans of people's names and of dates, which are never taken for nouns."""
    labels = {found.start: found for found in references_in(text)}
    known = [Token(_REFERENCE, found.start, found.end) for found in labels.values()]
    tokens = tokenize(text, [*known, *(Token(WHO, *span) for span in entities)])
    words: list[Word] = []
    for is_chinese, run in groupby(enumerate(tokens), key=lambda pair: is_han(pair[1].key)):
        if is_chinese:
            characters = [token for _, token in run]
            words += _chinese_words(text, characters[0].start, characters[-1].end)
            continue
        for at, token in run:
            written = text[token.start : token.end]
            if token.start in labels and token.key in (_REFERENCE, LINK):
                words.append(Word(labels[token.start].label, _REFERENCE, WordClass.REFERENCE, token.start, token.end))
            else:
                following = tokens[at + 1].key if at + 1 < len(tokens) else "."
                kind = _english_class(written, token.key, words[-1] if words else None, following)
                words.append(Word(written, token.key, kind, token.start, token.end))
    return tuple(words)


def words_of_action(action: str) -> tuple[Word, ...]:
    """The words of an English instruction, whose first is a verb whatever it looks like."""
    lead = len("to ")
    return tuple(word._replace(start=word.start - lead, end=word.end - lead) for word in words_of(f"to {action}")[1:])


def is_verb_form(key: str) -> bool:
    """Whether an English word can be a verb: "send", "sends", "sent" or "sending"."""
    verbs = lexicon().verbs
    stems = (key, key.removesuffix("s"), key.removesuffix("es"), key.removeprefix("re-"))
    return key in lexicon().base_forms or not verbs.isdisjoint(stems)


def opens_with_a_dictionary_noun(key: str) -> bool:
    """Whether Chinese text opens with a longer word that is no verb: 消防 does, though 消 is one."""
    import rjieba

    return any(len(word) > 1 and tag[0] in "ndstj" for word, tag in rjieba.tag(key[:6], False)[:1])


def _chinese_words(text: str, start: int, end: int) -> Iterator[Word]:
    import rjieba

    previous = ""
    for key, tag in rjieba.tag(folded(text[start:end])):
        yield Word(text[start : start + len(key)], key, _chinese_class(key, tag, previous), start, start + len(key))
        start, previous = start + len(key), key


def _chinese_class(key: str, tag: str, previous: str) -> WordClass:
    """jieba gives a word the same tag wherever it stands, and takes most runs that it does not know for names."""
    lists = lexicon().words
    if key in lists["noun"]:
        return WordClass.NOUN
    if key in lists["stop"] or key in lists["function"] or _CHINESE_GRAMMAR.search(key):
        return WordClass.OTHER
    if previous == "的" and len(key) > 1 and tag in ("v", "a", "ad", "d", "q"):
        return WordClass.NOUN
    return WordClass.VERB if key in lists["verb"] and len(key) == 1 else _JIEBA_CLASSES.get(tag, WordClass.OTHER)


def _english_class(written: str, key: str, previous: Word | None, following: str) -> WordClass:
    is_letter = len(written) == 1 and written.isupper() and written != "I" and key[0].isalnum()
    if is_letter and (is_han(following) or (previous and previous.kind is WordClass.NOUN)):
        return WordClass.NOUN  # a label: "plan B"
    return _class_anywhere(written, key) or _open_class(written, key, previous, following)


@lru_cache(maxsize=8192)
def _class_anywhere(written: str, key: str) -> WordClass | None:
    """The class of an English word for which the neighbours do not matter."""
    if key in BREAKS:
        return WordClass.PUNCTUATION
    if key == QUOTE:
        is_name = len(written) <= MAX_QUOTED_NAME and written.count(" ") < 4 and not written.startswith((">", "```"))
        return WordClass.NOUN if is_name else WordClass.OTHER
    if not key[0].isalnum():
        return WordClass.DETERMINER if key == "'s" else WordClass.OTHER
    if re.fullmatch(r"[\d.,:]+", key):
        return WordClass.NUMBER
    if written in ("US", "IT") or _NAME_SHAPE.match(written):
        return WordClass.NOUN
    return _closed_class(key)


def _closed_class(key: str) -> WordClass | None:
    lists = lexicon().words
    for name, kind in (
        ("determiner", WordClass.DETERMINER),
        ("adposition", WordClass.PREPOSITION),
        ("adjective", WordClass.ADJECTIVE),
    ):
        if key in lists[name]:
            return kind
    if key in lists["function"] or (key in lists["stop"] and key not in lists["light_noun"]):
        return WordClass.OTHER
    return WordClass.OTHER if key.endswith("ly") and not is_verb_form(key) and key not in lists["light_noun"] else None


def _open_class(written: str, key: str, previous: Word | None, following: str) -> WordClass:
    """Most English verbs are nouns too, so the neighbours decide. A word that is not known is a noun."""
    lists = lexicon().words
    before = previous.kind if previous else WordClass.PUNCTUATION
    is_past = key in lists["past"] or (key.endswith("ed") and not key.endswith("eed") and len(key) > 4)
    if before in (WordClass.DETERMINER, WordClass.ADJECTIVE) and not (
        previous and previous.key in lists["pronoun"] and is_past
    ):
        return WordClass.ADJECTIVE if is_past and key not in lexicon().verbs else WordClass.NOUN
    is_doing = key.endswith("ing") and len(key) > 5
    if not (is_past or is_doing or is_verb_form(key)) or (written.istitle() and before is not WordClass.PUNCTUATION):
        return WordClass.NOUN
    has_object = following in lists["determiner"] or following in lists["pronoun"] or following in ("me", "you", "us")
    follows_subject = previous is not None and (
        (previous.key in _BEFORE_A_VERB and not (is_doing and previous.key == "to")) or previous.key in lists["adverb"]
    )
    if has_object or follows_subject or key in lists["finite"] or (is_past and key not in lexicon().verbs):
        return WordClass.VERB
    is_progressive = is_doing and before in (WordClass.OTHER, WordClass.PUNCTUATION)
    return WordClass.VERB if is_progressive or key in lists["talk_verb"] else WordClass.NOUN


def as_written(text: str, words: Sequence[Word]) -> str:
    """These neighbouring words as they stand in the text, with a link to a ticket as its label."""
    pieces = (text[one.end : other.start] + other.text for one, other in pairwise(words) if other.end > one.end)
    return " ".join((words[0].text + "".join(pieces)).replace("*", "").split())
