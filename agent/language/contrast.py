"""Tells whether two texts name different things of one kind, such as the EU invoice and the US invoice."""

import re
from collections.abc import Iterable, Iterator
from functools import cache, lru_cache
from itertools import takewhile

from agent.language.lexicon import lexicon
from agent.language.regexes import one_of
from agent.language.script import has_han
from agent.language.terms import terms_of, vague_terms
from agent.language.tokens import HAN, folded, is_han
from agent.language.word_classes import Word, WordClass, is_verb_form, words_of

_LINKING = frozenset(["of", "for", "in", "on", "at", "by"])
_PLACES = frozenset("店栋区楼班期厂校")
_CHINESE_LINKING = re.compile("的|[那这][份个台批套]?")


def name_different_things(text: str, title: str) -> bool:
    """Whether the texts share a noun, and each says which one it means in a way that the other does not."""
    if terms_of(text).isdisjoint(terms_of(title)) and not has_han(title):
        return False
    ours, theirs = _qualifiers(text), _title_qualifiers(title)
    return any(_is_new(ours[noun], title) and _is_new(theirs[noun], text) for noun in ours.keys() & theirs.keys())


def swap_a_noun(one: str, other: str) -> bool:
    """Whether each text has a noun that the other lacks: "email the speakers" and "email the sponsors"."""
    return _is_new(_nouns(one), other) and _is_new(_nouns(other), one)


@lru_cache(maxsize=1024)
def _title_qualifiers(title: str) -> dict[str, list[str]]:
    return _qualifiers(_chinese_verb().sub("", title))


@lru_cache(maxsize=1024)
def _qualifiers(text: str) -> dict[str, list[str]]:
    """For each noun, the words that say which one is meant."""
    return dict(_chinese_qualifiers(text) if has_han(text) else _english_qualifiers(_without_verb(text)))


def _english_qualifiers(words: list[Word]) -> Iterator[tuple[str, list[str]]]:
    """The nouns before it, a number after it, and those behind its preposition: "the login crash on Android"."""
    words = [word for word in words if word.kind is not WordClass.DETERMINER]
    for at, word in enumerate(words):
        if word.kind is WordClass.NOUN:
            before = takewhile(_is_nominal, reversed(words[max(0, at - 4) : at]))
            after = words[at + 1 : at + 6]
            linked = takewhile(_is_nominal, after[1:]) if after and after[0].key in _LINKING else ()
            named = (each for each in after[1:2] if after[0].kind is WordClass.PREPOSITION and not each.text.islower())
            numbers = (each for each in after[:1] if each.kind in (WordClass.NUMBER, WordClass.REFERENCE))
            yield _key(word), [_key(each) for each in (*before, *numbers, *linked, *named) if _is_distinctive(each)]


def _chinese_qualifiers(text: str) -> Iterator[tuple[str, list[str]]]:
    """The characters before each pair of characters, since a segmenter splits 一月工资条 unreliably."""
    verbs = lexicon().words["verb"]
    for run in _chinese_breaks().split(_CHINESE_LINKING.sub("", folded(text))):
        for at in range(1, len(run)):
            noun = run[at] if run[at] in _PLACES else run[at : at + 2]
            if (len(noun) == 2 or noun in _PLACES) and noun not in verbs:
                before = run[: at - (run[at - 1] in verbs)]
                yield noun, re.findall(rf"[{HAN}]|[^{HAN}]+", before)[-3:]


@cache
def _chinese_breaks() -> re.Pattern[str]:
    """Punctuation and function words, and a verb of one character at the start."""
    lists = lexicon().words
    words = [word for word in lists["stop"] | lists["function"] if is_han(word) and len(word) > 1]
    verbs = "".join(sorted(verb for verb in lists["verb"] if len(verb) == 1))
    compounds = one_of(lists["compound"])
    return re.compile(rf"^(?!{compounds})[{verbs}]|{one_of(words)}|[把给跟和我你他她了在也就还已去新]|\W")


@cache
def _chinese_verb() -> re.Pattern[str]:
    """A verb of several characters that opens a title. In a report, the same 测试 may name an environment."""
    return re.compile(f"^{one_of(lexicon().words['compound'])}")


def lacks_a_name(text: str, title: str) -> bool:
    """Whether the title has a proper name, a number or a word such as "north" that the text does not."""
    words = words_of(title)[1:]
    names = [
        word
        for word in words
        if word.key in lexicon().words["contrasting"]
        or (_is_distinctive(word) and not word.text.islower())
        or any(map(str.isdigit, word.text))
    ]
    return _is_new((_key(word) for word in names if not is_han(word.key)), text)


def swap_a_name(one: str, other: str) -> bool:
    """Whether each text has a name that the other lacks: Mrs Doyle and Mr Farouk, or the front and the back."""
    kinds = zip(_names_by_kind(one), _names_by_kind(other), strict=True)
    return any(_is_new(ours, other) and _is_new(theirs, one) for ours, theirs in kinds)


@lru_cache(maxsize=1024)
def _names_by_kind(text: str) -> tuple[list[str], list[str]]:
    """Proper names, and words such as "north". Nearly any finished thing is called "new"."""
    words = [word for word in words_of(text) if not is_han(word.key) and word.key != "new"]
    proper = [_key(word) for word in words if word.start and _is_distinctive(word) and word.text.istitle()]
    return proper, [word.key for word in words if word.key in lexicon().words["contrasting"]]


@lru_cache(maxsize=1024)
def _nouns(text: str) -> list[str]:
    """For Chinese, the characters that are no verb and no function word."""
    if has_han(text):
        plain = _chinese_breaks().sub("", _chinese_verb().sub("", _CHINESE_LINKING.sub("", folded(text))))
        return [character for character in plain if character.isalnum() and character not in lexicon().words["verb"]]
    return [_key(word) for word in _without_verb(text) if _is_distinctive(word)]


def _without_verb(text: str) -> list[Word]:
    """The tagger takes the "email" of "email sponsors" for a noun."""
    words = list(words_of(text))
    opens_with_verb = len(words) > 1 and is_verb_form(words[0].key) and words[1].key not in (*_LINKING, "is", "are")
    return words[opens_with_verb:]


def _is_nominal(word: Word) -> bool:
    return word.kind in (WordClass.NOUN, WordClass.ADJECTIVE, WordClass.NUMBER, WordClass.REFERENCE)


def _is_distinctive(word: Word) -> bool:
    if word.kind is WordClass.ADJECTIVE or (is_han(word.key) and word.kind is not WordClass.NOUN):
        return word.key in lexicon().words["contrasting"]
    return _is_nominal(word) and not (terms_of(word.key) and terms_of(word.key) <= vague_terms())


def _key(word: Word) -> str:
    return (
        word.text.split("#")[-1].casefold()
        if word.kind is WordClass.REFERENCE
        else word.key.removesuffix("s") or word.key
    )


def _is_new(keys: Iterable[str], text: str) -> bool:
    """Whether any of these words is missing from the text. "Repo" stands for "repository"; numbers must be equal."""
    if has_han(text):
        plain = _CHINESE_LINKING.sub("", folded(text))
        return any(key not in plain for key in keys)
    return any(not _has_word(text, key) for key in keys)


def _has_word(text: str, key: str) -> bool:
    known = _keys_in(text)
    return key in known or any(_is_short_for(key, other) or _is_short_for(other, key) for other in known)


@lru_cache(maxsize=1024)
def _keys_in(text: str) -> frozenset[str]:
    return frozenset(map(_key, words_of(text)))


def _is_short_for(shorter: str, longer: str) -> bool:
    return len(shorter) > 3 and longer.startswith(shorter) and longer.isalpha()
