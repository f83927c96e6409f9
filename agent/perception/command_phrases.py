"""The phrases of commands.toml, compiled."""

import re
from dataclasses import dataclass
from functools import cache, partial
from itertools import count

from agent.language.data_files import load_toml
from agent.language.tokens import folded
from domain.commands import Verb
from domain.todos import TODO_ID

_GAP = r"[ ,:]*+(?:(?<![a-z0-9])|(?![a-z0-9]))"
_SLOTS = {
    "todos": rf"(?:todo\s|task\s|任务|待办)?{TODO_ID}(?:(?:[\s,、&和跟与]|and)*+{TODO_ID})*",
    "who": r"[^,:]{1,60}?",
    "when": r".{1,60}?",
    "text": r".+?",
}
_HALF_WIDTH = {code: code - 0xFEE0 for code in range(0xFF01, 0xFF5F)}
_file = partial(load_toml, __package__, "commands")


@dataclass(frozen=True, slots=True)
class CommandPhrase:
    verb: Verb
    kind: str  # commands.toml explains the kinds
    pattern: re.Pattern[str]

    @property
    def takes_text(self) -> bool:
        return any(name.startswith("text") for name in self.pattern.groupindex)

    def slots(self, words: str) -> dict[str, slice] | None:
        """Where each slot stands, if the phrase is the whole of these words."""
        if not (found := self.pattern.fullmatch(words)):
            return None
        return {name.partition("_")[0]: slice(*found.span(name)) for name, text in found.groupdict().items() if text}


def plain(text: str) -> str:
    """Lower case, half width and Simplified, with every character in its place."""
    return folded(text).translate(_HALF_WIDTH)


@cache
def phrases() -> tuple[CommandPhrase, ...]:
    return tuple(
        CommandPhrase(Verb(verb), kind, _compiled(phrase))
        for verb, kinds in _file().items()
        if verb not in ("words", "manners")
        for kind, written in kinds.items()
        for phrase in written
    )


def manner(name: str) -> str:
    return str(_file()["manners"][name])


def is_word(name: str, text: str) -> bool:
    return re.fullmatch(_file()["words"][name], plain(text)) is not None


def _compiled(phrase: str) -> re.Pattern[str]:
    while (fuller := re.sub(r"(?<!\?P)<(\w+)>", lambda name: f"(?:{_file()['words'][name[1]]})", phrase)) != phrase:
        phrase = fuller
    phrase = re.sub(r"(?<!\?=) ", lambda _: _GAP, phrase)
    phrase = re.sub(r"\{([a-z]+)\}", lambda slot: f"(?P<{slot[1]}>{_SLOTS[slot[1]]})", phrase)
    numbers = count()  # a slot may stand in several alternatives, but a group's name only once
    return re.compile(re.sub(r"\(\?P<(\w+)>", lambda group: f"(?P<{group[1]}_{next(numbers)}>", phrase))
