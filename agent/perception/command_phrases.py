"""Compiles the phrases of commands.toml into regular expressions."""

import re
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cache, cached_property, partial
from itertools import count

from agent.language.data_files import load_toml
from agent.language.script import normalised
from domain.commands import Verb
from domain.todos import TODO_ID, todo_id

_GAP = r"[ ,:]*+(?:(?<![a-z0-9])|(?![a-z0-9]))"
ISSUE = r"<?https?://[!-~]+|(?:[a-z0-9_./-]{1,140}[-#]|#)?[0-9]{1,9}"  # any project's, so that a wrong one is explained
# For `without_ending`. Free text keeps its emoji and brackets, and any other request loses them.
PUNCTUATION = r"[ ,.!?。~]"
PUNCTUATION_OR_EMOJI = r"\W|_|:[a-z_+1]+:"
_SLOTS = {
    "todos": rf"(?:todo\s|task\s|任务|待办)?{TODO_ID}(?:(?:[\s,、&和跟与]|and)*+{TODO_ID})*",
    "who": r"[^,:]{1,60}?",
    "owners": r"[^:]{1,200}?",
    "when": r".{1,60}?",
    "issue": ISSUE,
    "text": r".+?",
}
_definitions = partial(load_toml, __package__, "commands")


@dataclass(frozen=True)
class CommandPhrase:
    verb: Verb
    kind: str  # commands.toml explains the kinds
    source: str  # the regular expression

    @cached_property
    def pattern(self) -> re.Pattern[str]:
        """Compiled when it is first tried, since a command at the terminal seldom needs them all."""
        return re.compile(self.source)

    @property
    def takes_text(self) -> bool:
        return "(?P<text" in self.source

    @property
    def is_verbatim(self) -> bool:
        """Whether it takes a note or an address, in which a question mark or an "and then" means nothing."""
        return "(?P<note" in self.source or "(?P<links" in self.source

    def slots(self, words: str) -> dict[str, slice] | None:
        """The position of each slot, such as `who`, if the phrase matches the whole of these words."""
        if not (found := self.pattern.fullmatch(words)):
            return None
        return {name.partition("_")[0]: slice(*found.span(name)) for name, text in found.groupdict().items() if text}


@cache
def phrases() -> tuple[CommandPhrase, ...]:
    return tuple(
        CommandPhrase(Verb(verb), kind, _as_expression(phrase))
        for verb, kinds in _definitions().items()
        if verb not in ("words", "patterns")
        for kind, written in kinds.items()
        for phrase in written
    )


def command_pattern(name: str) -> str:
    """One of the regular expressions under [patterns] in commands.toml, such as the words that may open a request."""
    return str(_definitions()["patterns"][name])


def is_word(name: str, text: str) -> bool:
    return re.fullmatch(_definitions()["words"][name], normalised(text)) is not None


def todo_ids_in(words: str) -> tuple[str, ...]:
    """The ids that these words list. Empty if they say anything else."""
    numbers = re.findall(TODO_ID, words) if re.fullmatch(_SLOTS["todos"], words) else ()
    return tuple(dict.fromkeys(todo_id(int(number)) for number in numbers))


def without_ending(text: str, words: str, marks: str) -> str:
    """The text less any run of these words and marks at its end."""
    ending = re.compile(rf"(?:(?<![a-z])|(?![a-z]))(?:{words}|{marks})\Z")
    while found := ending.search(text, max(0, len(text) - 30)):
        text = text[: found.start()]
    return text


def expanded(phrase: str, more_words: Mapping[str, str]) -> str:
    """A phrase as a regular expression, with each <name> and each space spelled out."""
    words = {**_definitions()["words"], **more_words}
    while (longer := re.sub(r"(?<!\?P)<(\w+)>", lambda name: f"(?:{words[name[1]]})", phrase)) != phrase:
        phrase = longer
    return re.sub(r"(?<!\?=) ", lambda _: _GAP, phrase)


def _as_expression(phrase: str) -> str:
    phrase = expanded(phrase, {})
    phrase = re.sub(r"\{([a-z]+)\}", lambda slot: f"(?P<{slot[1]}>{_SLOTS[slot[1]]})", phrase)
    numbers = count()  # a slot may stand in several alternatives, but a group's name only once
    return re.sub(r"\(\?P<(\w+)>", lambda group: f"(?P<{group[1]}_{next(numbers)}>", phrase)
