"""Reads what follows "remember that": an alias, an owner, something never to track, or else a note."""

import re
from dataclasses import dataclass, replace
from functools import cache, partial

from agent.language.data_files import load_toml
from agent.language.names import Names
from agent.language.tokens import folded
from agent.memory.preferences import is_about_answers
from domain.excerpts import unquoted
from domain.memories import Layer, Rule
from domain.people import Person

MAX_ALIAS_WORDS = 2
MAX_SUBJECT = 80
_patterns = partial(load_toml, __package__, "statements")
_SLOTS = {"{who}": r"(?P<who>[^,，(（]+?)", "{subject}": "(?P<subject>.+?)"}
# With one of these the subject goes on to say something that a rule would lose: "invoices until May".
_QUALIFIED = re.compile(r"\b(except|unless|until|but|if|when|while|not)\b|除了|除非|但是?|如果|直到")


@dataclass(frozen=True, slots=True)
class MemoryStatement:
    layer: Layer
    rule: Rule | None = None
    subject: str = ""
    person: str | None = None
    retracts: bool = False  # "Priya no longer owns invoices"


def read_statement(text: str, names: Names, speaker: Person | None) -> MemoryStatement:
    if is_about_answers(text):
        return MemoryStatement(Layer.PREFERENCE)
    denial = re.search(_patterns()["no_longer"], folded(text))
    if denial and (denied := _rule(text[: denial.start()] + text[denial.end() :], names, speaker)):
        return replace(denied, retracts=True)
    is_preference = re.search(_patterns()["wish"], folded(text))
    return _rule(text, names, speaker) or MemoryStatement(Layer.PREFERENCE if is_preference else Layer.FACT)


def _rule(text: str, names: Names, speaker: Person | None) -> MemoryStatement | None:
    for rule, layer, pattern in _phrases():
        if not (found := pattern.fullmatch(folded(text))):
            continue
        subject, person = _strip_filler(text[slice(*found.span("subject"))]), None
        if rule is not Rule.SKIP:
            name = text[slice(*found.span("who"))].strip()
            person = speaker if re.fullmatch(_patterns()["myself"], folded(name)) else names.resolve(name)
        if rule is Rule.OWNER and names.find(subject):  # "Tom owns hiring and Wei owns design" is two statements
            continue
        if (person or rule is Rule.SKIP) and _is_subject(subject, rule):
            return MemoryStatement(layer, rule, subject, person.id if person else None)
    return None


def _is_subject(words: str, rule: Rule) -> bool:
    if rule is Rule.ALIAS and (len(words.split()) > MAX_ALIAS_WORDS or not re.fullmatch(r"[\w .'-]{1,30}", words)):
        return False
    return 0 < len(words) <= MAX_SUBJECT and not _QUALIFIED.search(folded(words))


def _strip_filler(words: str) -> str:
    words = unquoted(words.strip(" @"))
    while padding := re.search(_patterns()["padding"], folded(words)):
        words = unquoted((words[: padding.start()] + words[padding.end() :]).strip(" @"))
    return words


@cache
def _phrases() -> list[tuple[Rule, Layer, re.Pattern[str]]]:
    return [
        (Rule(group["rule"]), Layer(group["layer"]), re.compile(re.sub(r"\{\w+\}", lambda s: _SLOTS[s[0]], phrase)))
        for group in _patterns()["phrases"]
        for phrase in group["say"]
    ]
