"""Finds a model's quotation in a message, so that evidence always has the message's exact text."""

import re

from agent.extractors.llm.logs import LEFT_OUT
from agent.language.script import simplified
from agent.language.terms import terms_of
from domain.todos import MAX_QUOTE

_OMISSION = re.compile(rf"\.{{3,}}|…+|{LEFT_OUT.pattern}")
_SENTENCE = re.compile(r"\S.*?(?:[。！？]|[.!?](?=\s)|$)", re.MULTILINE)


def as_written(quote: str, text: str) -> str | None:
    """The passage of `text` that matches `quote`, ignoring case, spacing, punctuation, script and marked omissions."""
    if quote and quote in text:
        return quote
    places, letters = _letters(text)
    start, end = None, 0
    for part in _OMISSION.split(quote):
        if wanted := _letters(part)[1]:
            if (found := letters.find(wanted, end)) < 0:
                return None
            start, end = found if start is None else start, found + len(wanted)
    return None if start is None else text[places[start] : places[end - 1] + 1]


def passage_about(title: str, text: str) -> str:
    """Picks a quotation: a short message whole, or else the sentence that has most in common with the title."""
    if len(text) <= MAX_QUOTE and text.count("\n") < 2:
        return text
    wanted = terms_of(title)
    sentences: list[str] = _SENTENCE.findall(text)
    return max(sentences, key=lambda sentence: len(wanted & terms_of(sentence)), default=text)


def _letters(text: str) -> tuple[list[int], str]:
    kept = [(place, letter.lower()[0]) for place, letter in enumerate(simplified(text)) if letter.isalnum()]
    return [place for place, _ in kept], "".join(letter for _, letter in kept)
