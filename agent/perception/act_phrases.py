"""Matches the phrases of acts.toml. Unlike a regular expression, it finds every way to fill a phrase's slots."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache, partial

from agent.language.data_files import load_toml
from agent.perception.command_phrases import expanded
from domain.commands import Command, Mood, Verb

FREE_TEXT = ("title", "reason", "text")
MAX_SLOT = {"what": 80, "who": 40, "whose": 40, "by": 40, "when": 40, "was": 40, "later": 25, "earlier": 25, "did": 15}

_definitions = partial(load_toml, __package__, "acts")


@dataclass(frozen=True, slots=True)
class ActPhrase:
    command: Command  # with its verb, and any field that the phrase sets
    mood: Mood
    parts: tuple[str, ...]  # words and slots in turn, with words first and last

    def fillings(self, text: str) -> Iterator[dict[str, slice]]:
        """The position of each slot, for each way in which the phrase matches the whole text."""
        if all(_pattern(words).search(text) for words in self.parts[::2]):
            yield from self._from(text, 0, 0)

    def _from(self, text: str, part: int, at: int) -> Iterator[dict[str, slice]]:
        words = _pattern(self.parts[part])
        if part == len(self.parts) - 1:
            if words.fullmatch(text, at):
                yield {}
        elif found := words.match(text, at):
            slot, start = self.parts[part + 1], found.end()
            name = slot.removesuffix("?")
            for end in range(start + (slot == name), min(len(text), start + MAX_SLOT.get(name, len(text))) + 1):
                yield from ({name: slice(start, end), **rest} for rest in self._from(text, part + 2, end))


@cache
def act_phrases() -> tuple[ActPhrase, ...]:
    """Orders first, then reports, then terse phrases."""
    return tuple(
        ActPhrase(_command(table), mood, tuple(re.split(r"\{([a-z]+\??)\}", phrase)))
        for mood in Mood
        for table, moods in _definitions().items()
        if table not in ("words", "patterns", "lists")
        for phrase in moods.get(mood, ())
    )


def act_pattern(name: str) -> str:
    """One of the regular expressions under [patterns] in acts.toml."""
    return str(_definitions()["patterns"][name])


def act_list(name: str) -> list[str]:
    """One of the lists under [lists] in acts.toml."""
    return str(_definitions()["lists"][name]).split()


def _command(table: str) -> Command:
    verb, *setting = table.split()
    return Command(Verb(verb), fields=((setting[0], setting[1]),) if len(setting) > 1 else (), unmistakable=True)


@cache
def _pattern(words: str) -> re.Pattern[str]:
    """With a gap on either side, so that no slot begins or ends inside an English word."""
    return re.compile(expanded(f" (?:{words.strip()}) ", _definitions()["words"]))
