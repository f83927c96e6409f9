"""Cuts a question into words with meanings: people, chats, ids, a period, the vocabulary and its subject."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from datetime import datetime

from agent.language.asked_periods import AskedPeriod, find_period
from agent.language.script import has_han, normalised
from agent.language.terms import terms_of
from agent.perception.questions.known import Known
from agent.perception.questions.vocabulary import APOSTROPHE, MAX_UNITS, UNIT, meanings, respelled
from domain.todos import TODO_ID, todo_id

SUBJECT = frozenset({"subject"})
PARTICLES = "的了吗呢吧啊呀啦么是有在都和跟没不我谁啥"  # never half of a word of the subject

_ID = re.compile(rf"(?<![0-9a-z]){TODO_ID}")
_BEFORE_A_NAME = re.compile(r"\b(?:whats|hows|is|has|does|did|for|to|about|from|of|and) \Z")
_BEFORE_A_STATE = re.compile(r"(?:[待没未要我谁]|\b(?:needs?|my|awaiting|pending|waiting for|has|on) )\Z")


@dataclass(frozen=True, slots=True)
class Word:
    start: int
    end: int
    meanings: frozenset[str]  # those of vocabulary.toml, or person, place, id, period, subject or stray
    value: str = ""  # the id of the person, the chat or the todo

    def means(self, *wanted: str) -> bool:
        return not self.meanings.isdisjoint(wanted)


class Wording:
    """A question's words, in order."""

    def __init__(self, typed: str, said: datetime, known: Known, mentions: Mapping[str, str]) -> None:
        """`mentions` has the person whom each @-mention's text points to."""
        self._known = known
        typed = APOSTROPHE.sub("", " ".join(re.sub(r"(?i)\bw/o\b", "without", self._with_names_marked(typed)).split()))
        self.text = respelled(typed, lambda word: known.is_in_titles(word) or self._is_name(word))
        self.was_respelled, self._plain = self.text != typed, normalised(self.text)
        self._words: list[Word] = []
        for word in (*self._ids(), *self._chats(), *self._people(mentions)):
            self._take(word)
        self.period: AskedPeriod | None = find_period(self._free_text(), said, known.team)
        if self.period:
            self._take(Word(self.period.start, self.period.end, frozenset({"period"})))
        words = sorted((*self._words, *self._looked_up()), key=lambda word: word.start)
        self.words = [self._identified(word) for word in self._joined(self._with_title_words(words))]

    def of(self, word: Word) -> str:
        return self._plain[word.start : word.end]

    def _with_names_marked(self, typed: str) -> str:
        """Turns "Will's" into "@Will s". Apostrophes are dropped next, and "Wills" would name nobody."""
        return re.sub(
            r"\b([A-Za-z]{2,30})['’]s\b",
            lambda found: f"@{found[1]} s" if self._is_name(found[1]) else found[0],
            typed,
        ).replace("@@", "@")

    def _is_name(self, word: str) -> bool:
        return (f"{word.lower()}s",) not in meanings() and self._known.names.resolve(word) is not None

    def _take(self, word: Word) -> None:
        if all(word.end <= other.start or other.end <= word.start for other in self._words):
            self._words.append(word)

    def _free_text(self) -> str:
        text = self._plain
        for word in self._words:
            text = text[: word.start] + "|" * (word.end - word.start) + text[word.end :]
        return text

    def _ids(self) -> Iterator[Word]:
        for found in _ID.finditer(self._plain):
            yield Word(*found.span(), frozenset({"id"}), todo_id(int(found[1])))

    def _chats(self) -> Iterator[Word]:
        """A chat's name may be a subject too, so it counts only with a sign: "#design", "in design", 市场群."""
        for chat, name in sorted(self._known.chats.items(), key=lambda item: -len(item[1])):
            if units := UNIT.findall(normalised(name).removesuffix("群")):
                called = r"[\W_]?".join(map(re.escape, units))
                signed = rf"(?:#|\bin (?:the )?){called}(?![a-z])|(?<![a-z]){called} ?(?:chat|channel|group|群组?|频道)"
                for found in re.finditer(signed, self._plain):
                    yield Word(*found.span(), frozenset({"place"}), chat)
        for found in re.finditer(r"\bthis (?:chat|channel|group)|\bin here\b|这个?(?:群组?|频道)|本群", self._plain):
            yield Word(*found.span(), frozenset({"place"}))

    def _people(self, mentions: Mapping[str, str]) -> Iterator[Word]:
        for text, person in mentions.items():
            if (start := self.text.find(text)) >= 0:
                yield Word(start, start + len(text), frozenset({"person"}), person)
        for found in self._known.names.find(self.text):
            yield Word(found.start, found.end, frozenset({"person"}), found.person.id)

    def _looked_up(self) -> Iterator[Word]:
        """The longest entries of the vocabulary. A word that it lacks is part of the subject."""
        for piece in re.finditer(r"[^|,.;?!。、]+", self._free_text()):
            units, at = list(UNIT.finditer(self._plain, *piece.span())), 0
            while at < len(units):
                entries = (tuple(unit[0] for unit in units[at : at + size]) for size in range(MAX_UNITS, 0, -1))
                entry = next((entry for entry in entries if entry in meanings()), (units[at][0],))
                word = Word(units[at].start(), units[at + len(entry) - 1].end(), meanings().get(entry, SUBJECT))
                is_subject = word.means("noun") and self._known.is_in_titles(self.of(word)) and not self._is_state(word)
                yield replace(word, meanings=SUBJECT if is_subject else word.meanings - {"noun"})
                at += len(entry)

    def _is_state(self, word: Word) -> bool:
        """As in 待审批 and "needs approval", which ask for a state and not for the todo about an approval."""
        return _BEFORE_A_STATE.search(self._plain, 0, word.start) is not None

    def _with_title_words(self, words: list[Word]) -> list[Word]:
        """A word loses its meaning where a title has it beside the subject: "status page", "late fee", 还款."""
        places = range(len(words) - 1)
        for at in (*places, *reversed(places)):
            one, other = words[at : at + 2]
            if (one.meanings == SUBJECT) != (other.meanings == SUBJECT) and self._stand_in_a_title(one, other):
                words[at : at + 2] = (replace(word, meanings=SUBJECT) for word in (one, other))
        return words

    def _stand_in_a_title(self, one: Word, other: Word) -> bool:
        both = self._plain[one.start : other.end]
        if any(word.means("person", "place", "id") for word in (one, other)):
            return False
        if has_han(both):
            return both in self._known.title_text
        is_filler = any(word.meanings == {"filler"} for word in (one, other))
        return not is_filler and re.search(rf"\b{re.escape(both)}", self._known.title_text) is not None

    def _joined(self, words: list[Word]) -> list[Word]:
        """Joins Chinese characters into runs. One that stands alone takes a small word beside it, as 在 in 在线."""
        joined: list[Word] = []
        for word in words:
            last = joined[-1] if joined else None
            if last and last.end == word.start and last.meanings == word.meanings == SUBJECT:
                joined[-1] = replace(last, end=word.end)
            else:
                joined.append(word)
        for at in reversed(range(len(joined) - 1)):
            one, other = joined[at : at + 2]
            both = self._plain[one.start : other.end]
            is_one_word = len(both) == 2 and has_han(both) and not set(both) & set(PARTICLES)
            if is_one_word and SUBJECT in (one.meanings, other.meanings):
                joined[at : at + 2] = [Word(one.start, other.end, SUBJECT)]
        return joined

    def _identified(self, word: Word) -> Word:
        """A leftover word may yet name a person or a chat, or be too small to be a subject."""
        text = self.of(word)
        if word.meanings != SUBJECT:
            may_be_name = word.means("must", "order") and _BEFORE_A_NAME.search(self._plain, 0, word.start)  # Will
            person = self._known.names.resolve(text) if may_be_name else None
            is_theirs = person is not None and normalised(person.name).partition(" ")[0] == text
            return replace(word, meanings=frozenset({"person"}), value=person.id) if person and is_theirs else word
        if not self._known.is_in_titles(text) and (person := self._known.person_called(text)):
            return replace(word, meanings=frozenset({"person"}), value=person.id)
        if not self._known.is_in_titles(text) and (chat := self._known.chat_called(text)):
            return replace(word, meanings=frozenset({"place"}), value=chat)
        is_small = len(text) == 1 and not text.isdigit() if has_han(text) else not terms_of(text)
        return replace(word, meanings=frozenset({"stray"})) if is_small else word
