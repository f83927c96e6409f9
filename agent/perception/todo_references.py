"""Reads the words with which a request names a todo: "Bo's invoice", "the second one", "it", 小王的预算."""

import re
from collections.abc import Callable
from dataclasses import replace

from agent.language.lexicon import lexicon
from agent.language.names import Names
from agent.language.script import has_han, normalised
from agent.language.terms import terms_of
from agent.language.title_match import without_pointing
from agent.perception.act_phrases import act_list, act_pattern
from domain.commands import Reference

_MINE = re.compile(r"my\b|我的")
_BEFORE_OWNER = re.compile(r"(?:the |that )?")
_AFTER_OWNER = re.compile(r"(?:'s?|s\b|(?:那边|手上|负责)?的|那边)? ?")
_BEFORE_LAST_OWNER = re.compile(r" (?:from|of|for|by|with|on|assigned to|owned by) $")
_POSITION = re.compile(r"(?:the )?(\w+) (?:one|todo|task|item)|第(.)[个条项]|(最后)一?[个条项]")
_CHINESE_FILLERS = re.compile("^(?:把|将|关于)|^[的 ]+")


def read_reference(text: str, names: Names, asker: Callable[[], str | None]) -> Reference | None:
    """None when the text cannot be a todo's name, because it runs over several clauses."""
    words = normalised(text)
    if not words or re.fullmatch(act_pattern("it"), words):
        return Reference(points=True)
    if re.search("[,;:。!?]", words):
        return None
    if (position := _position(words)) is not None:
        return Reference(position=position, points=True)
    if mine := _MINE.match(words):
        return replace(by_words(words[mine.end() :]), owner=asker())
    first, _, rest = words.partition(" ")
    if rest and first.endswith("s") and not names.resolve(first) and (person := names.resolve(first[:-1])):
        return replace(by_words(rest), owner=person.id, in_full=words)  # "toms budget"
    for found in names.find(text):
        if _BEFORE_OWNER.fullmatch(words, 0, found.start) and (after := _AFTER_OWNER.match(words, found.end)):
            return replace(by_words(words[after.end() :]), owner=found.person.id, in_full=words)
        if found.end == len(words) and (before := _BEFORE_LAST_OWNER.search(words, 0, found.start)):
            return replace(by_words(words[: before.start()]), owner=found.person.id, in_full=words)
    return by_words(words)


def by_words(words: str) -> Reference:
    """A search for titles ignores small words. Here they matter: "the budget will be" is no name of a todo."""
    words = _CHINESE_FILLERS.sub("", words).strip(" \"'“”「」")
    fillers, plain = act_list("filler"), without_pointing(words)
    small = [word for word in re.findall("[a-z0-9]+", plain) if not terms_of(word) and word not in fillers]
    small += re.findall(r" (about|to|for|with|at|on|in|of|from)$", words)  # "the deck's about"
    small += re.findall(r"\b(?:ones|to-?dos|tasks|items|^stuff)$", words)  # several at once are for the model
    hedges = [found[0] for found in re.finditer(act_pattern("hedge"), plain)]
    # 预算发给小王 passes on a file, unless 发 is part of the title.
    verbs = [end for end in (plain[2:][-2:], plain[2:][-1:]) if has_han(end) and end in lexicon().words["verb"]]
    return Reference(words, required=(*small, *hedges, *verbs[:1]))


def _position(words: str) -> int | None:
    if not (found := _POSITION.fullmatch(words)):
        return None
    word = found[1] or found[2] or found[3]
    places = (at for at, spellings in enumerate(act_list("ordinals")) if word in spellings.split("|"))
    return -1 if word in ("last", "最后") else next(places, None)
