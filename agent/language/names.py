"""Finds the person that a name stands for, including nicknames and short forms."""

import re
import unicodedata
from bisect import bisect_left
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from enum import IntEnum
from functools import cache, lru_cache

from agent.language.data_files import load_toml
from agent.language.script import has_han, simplified
from domain.people import Person

Key = tuple[str, ...]  # a name as folded words; each Han character is a word

_WORD = re.compile(r"[\u3400-\u9fff]|(?:[^\W_\u3400-\u9fff]|[\u0300-\u036f])+")
_NOTE = re.compile(r"[(（\[【|].*|,.*| [-–—] .*")  # "Ana Ruiz (she/her)", "Ana | Sales"
_ADDRESS = re.compile(r"https?://\S+|(?<![\w.+-])[\w.+-]+@[\w-]+\.[\w.]+", re.ASCII)
_NAME_AND_INITIAL = re.compile(r"([a-z]{3,})[._-][a-z]")  # a handle such as jason_t
_ADDRESSING = re.compile(r",? (?:can|could|would|will) (?:you|u)\b")  # "mike can you…"
_NEXT_WORD = re.compile(r" +(\w+)")
_JOINERS = {"", " ", ".", ". ", "-", "_", "'", "’", "·"}
_UNACCENTED = str.maketrans({"ł": "l", "ø": "o", "đ": "d", "ı": "i", "æ": "ae"})
_NICKNAME_ENDINGS = ("", "y", "ie", "u", "o")  # Venkat, Lachy, Robbie, Anju


class _Rank(IntEnum):
    """How strongly a name points to a person. Of two people the lower rank wins; at the same rank, neither does."""

    OWN = 0
    SHORT = 1
    SURNAME = 2  # alone it is understood when typed as a name, but not looked for in chat


@dataclass(frozen=True, slots=True)
class NameMatch:
    start: int  # includes a leading @
    end: int
    person: Person


class Names:
    def __init__(self, roster: Iterable[Person]) -> None:
        self._full, self._handles, self._all_forms, self._given = _Index(), _Index(), _Index(), _Index()
        for person in roster:
            self._add(person)
        self._prefixes = {key[:length] for key in self._all_forms for length in range(1, len(key) + 1)}
        self._given_names = sorted(key[0] for key in self._given)

    def resolve(self, name: str) -> Person | None:
        """The one person that a name given on its own stands for."""
        key = _key(name)
        if name.lstrip().startswith(("@", "＠")) and key in self._handles:
            return self._handles.person(key)
        for index, wanted in ((self._full, key), (self._all_forms, key), (self._all_forms, _key(_NOTE.sub("", name)))):
            if wanted in index:
                return index.person(wanted)
        return self._by_short_form(key[0]) if len(key) == 1 else None

    def find(self, text: str) -> list[NameMatch]:
        """Everyone named in the text, in order. Where names overlap, the longest wins."""
        text = _ADDRESS.sub(lambda address: " " * len(address[0]), simplified(text))
        words = list(_WORD.finditer(text))
        folded = [_fold(word[0]) for word in words]
        matches, position = [], 0
        while position < len(words):
            start = words[position].start()
            if (folded[position],) not in self._prefixes and not (text[start].isupper() or text[start - 1] in "@＠"):
                position += 1  # most words can start no name at all
                continue
            key = self._longest(text, words, folded, position)
            start, end = words[position].start(), words[position + len(key) - 1].end()
            mentioned = text[start - 1 : start] in ("@", "＠")
            person = self._mentioned(key) if mentioned else self._named(key, text, start, end)
            if person:
                matches.append(NameMatch(start - mentioned, end, person))
            position += len(key)
        return matches

    def _add(self, person: Person) -> None:
        self._full.add(_key(person.name), person, _Rank.OWN)
        for alias in person.aliases:
            self._handles.add(_key(alias), person, _Rank.OWN)
            self._all_forms.add(_key(alias), person, _Rank.OWN)
            if handle := _NAME_AND_INITIAL.fullmatch(alias):
                self._all_forms.add(_key(handle[1]), person, _Rank.SHORT)
        self._all_forms.add(_key(person.name), person, _Rank.OWN)
        name = _NOTE.sub("", person.name)
        latin = tuple(word for word in _key(name) if not has_han(word))
        for key, rank in (*_english_forms(latin), *_chinese_forms(name)):
            self._all_forms.add(key, person, rank)
        self._given.add(_without_title(latin)[:1], person, _Rank.OWN)

    def _longest(self, text: str, words: list[re.Match[str]], folded: list[str], first: int) -> Key:
        """The longest known name that starts at this word, or else the word itself."""
        longest = key = tuple(folded[first : first + 1])
        for following in range(first + 1, len(words)):
            gap = text[words[following - 1].end() : words[following].start()]
            key = (*key, folded[following])
            if key not in self._prefixes or gap not in _JOINERS:
                break
            if key in self._all_forms:
                longest = key
        return longest

    def _mentioned(self, key: Key) -> Person | None:
        index = self._handles if key in self._handles else self._all_forms
        return index.person(key) if key in index else self._by_short_form(key[0])

    def _named(self, key: Key, text: str, start: int, end: int) -> Person | None:
        if key not in self._all_forms:
            return self._by_short_form(key[0]) if _could_be_short_form(text, start, end) else None
        if self._all_forms.rank(key) is _Rank.SURNAME:
            return None
        if has_han(key[0]):
            everyday = len(key) == 1 or (key not in self._full and _in_everyday_word(text, start, end))
        else:
            everyday = len(key) == 1 and _is_everyday_word(text, start, end)
        return None if everyday else self._all_forms.person(key)

    def _by_short_form(self, word: str) -> Person | None:
        """The one person whose given name begins with this word, less any nickname ending."""
        if word in _words("english", "never_short"):
            return None
        for ending in _NICKNAME_ENDINGS:
            stem = word.removesuffix(ending)
            first = bisect_left(self._given_names, stem)
            names = [name for name in self._given_names[first : first + 2] if name.startswith(stem)]
            if names and len(stem) >= 3:
                return self._given.person((names[0],)) if len(names) == 1 else None
        return None


class _Index(dict[Key, tuple[tuple[_Rank, bool], Person | None]]):
    """Maps each name to the person it fits best. Someone who has left gives way to someone who has not."""

    def add(self, key: Key, person: Person, rank: _Rank) -> None:
        claim, held = (rank, person.left), self.get(key)
        if key and (held is None or claim < held[0]):
            self[key] = (claim, person)
        elif held and claim == held[0] and held[1] is not person:
            self[key] = (claim, None)

    def person(self, key: Key) -> Person | None:
        return self[key][1]

    def rank(self, key: Key) -> _Rank:
        return self[key][0][0]


def _english_forms(words: Key) -> Iterator[tuple[Key, _Rank]]:
    name = _without_title(words)
    if not name:
        return
    given, surname = name[0], name[-1]
    yield from ((key, _Rank.OWN) for key in (name, name[:-1], (given,)))
    short_forms = load_toml(__package__, "names")["english"]["short_forms"].get(given, "").split()
    yield from (((short,), _Rank.SHORT) for short in short_forms)
    if len(name) > 1:
        yield (surname,), _Rank.SURNAME
        yield (given, surname[0]), _Rank.SHORT
        yield from (((first, surname), _Rank.SHORT) for first in (given, *short_forms))
        for family in {name[1:], (surname,)}:
            yield from (((title, *family), _Rank.SHORT) for title in _words("english", "titles"))


def _chinese_forms(name: str) -> Iterator[tuple[Key, _Rank]]:
    parts = re.findall("[\u3400-\u9fff]+", simplified(name))
    if not parts:
        return
    # Telegram puts the given name first ("德海 王"); other second parts are a department ("王德海 生产部").
    if len(parts) == 2 and len(parts[1]) == 1 < len(parts[0]):
        parts.reverse()
    whole = "".join(parts[:2]) if len(parts[0]) == 1 else parts[0]
    yield tuple(whole), _Rank.OWN if len(whole) > 1 else _Rank.SURNAME
    split = 2 if whole[:2] in _words("chinese", "compound_surnames") else 1
    if len(whole) == 2 and whole[0] in _words("chinese", "before_surname"):
        whole = whole[1]
    surname, given = whole[:split], whole[split:]
    yield tuple(surname), _Rank.SURNAME if split == 1 else _Rank.SHORT
    forms = [before + surname for before in _words("chinese", "before_surname")]
    forms += [surname + after for after in _words("chinese", "after_surname")]
    if given:
        yield tuple(given), _Rank.OWN if len(given) > 1 else _Rank.SURNAME
        forms += [given[-1] * 2, *(before + given[-1] for before in _words("chinese", "before_given"))]
        forms += [called + after for called in {given, given[-1]} for after in _words("chinese", "after_given")]
    yield from ((tuple(form), _Rank.SHORT) for form in forms)


def _without_title(words: Key) -> Key:
    return words[1:] if len(words) > 1 and words[0] in _words("english", "titles") else words


def _is_everyday_word(text: str, start: int, end: int) -> bool:
    word = text[start:end]
    if len(word) == 1 or word.isdigit() or text[end : end + 2] in ("'t", "’t"):
        return True
    if word.lower() not in _words("english", "ordinary"):
        return False
    if not word.istitle():
        return not (_opens_sentence(text, start) and _ADDRESSING.match(text, end))
    following = _word_after(text, end)
    if word in ("April", "May", "June", "August"):
        previous = "".join(text[max(0, start - 12) : start].lower().split()[-1:])
        if previous in _words("english", "before_month") or previous[:1].isdigit() or following[:1].isdigit():
            return True
    return _opens_sentence(text, start) and following in _words("english", "after_verb")


def _in_everyday_word(text: str, start: int, end: int) -> bool:
    ordinary = _words("chinese", "ordinary")
    return any(
        text[first : first + length] in ordinary
        for length in (2, 3)
        for first in range(max(0, start - length + 1), end)
    )


def _could_be_short_form(text: str, start: int, end: int) -> bool:
    """Whether the word looks like a name: by its capital in mid-sentence, or at the start by what follows."""
    if not text[start:end].istitle() or _is_everyday_word(text, start, end):
        return False
    if not _opens_sentence(text, start) or text[end : end + 1] in (",", ":", "，", "："):
        return True
    return _word_after(text, end) in _words("english", "after_name")


def _opens_sentence(text: str, start: int) -> bool:
    return text[max(0, start - 8) : start].rstrip(" *_\"'(")[-1:] in ("", ".", "!", "?", "\n", "-", "•")


def _word_after(text: str, end: int) -> str:
    following = _NEXT_WORD.match(text, end)
    return following[1].lower() if following else ""


def _key(name: str) -> Key:
    return tuple(_fold(word) for word in _WORD.findall(simplified(name)))


@lru_cache(maxsize=20_000)
def _fold(word: str) -> str:
    if word.isascii():
        return word.lower()
    letters = unicodedata.normalize("NFKD", word).casefold().translate(_UNACCENTED)
    return "".join(letter for letter in letters if not unicodedata.combining(letter)) or word


@cache
def _words(language: str, name: str) -> frozenset[str]:
    return frozenset(load_toml(__package__, "names")[language][name].split())
