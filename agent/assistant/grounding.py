"""Checks that an answer's references, quotations and links come from what the tools returned."""

import re
from collections.abc import Iterator, Mapping

from agent.language.terms import approx_word_count, terms_of
from agent.language.tokens import folded
from agent.model.replies import json_in
from domain.answers import Source

# References to messages (S3) are cited in brackets only: "S3" on its own may be a bucket.
_REFS = re.compile(r"(?<![A-Za-z0-9])[TM]-[0-9]{1,9}(?![0-9])|S[0-9]{1,4}(?=(?:[,，、; ]+[STM]-?[0-9]+){0,9}[\]】])")
_QUOTATION = re.compile(r'"([^"\n]+)"|“([^”\n]+)”?|「([^」\n]+)」?')  # one left open runs to the line's end
_LINK = re.compile(r"(?:https?://|www\.)[!-~]*[\w/]", re.ASCII)
MIN_QUOTATION = 2  # words that carry meaning; fewer are a name or a term


def cited_sources(text: str, sources: Mapping[str, Source]) -> tuple[Source, ...]:
    return tuple(sources[ref] for ref in dict.fromkeys(_REFS.findall(text)) if ref in sources)


def findings(text: str, sources: Mapping[str, Source], said: str) -> Iterator[str]:
    """Yields each problem, worded for the model. `said` is the request, the thread and the tools' notes."""
    known = "\n".join([said, *(source.text for source in sources.values())])
    if json_in(text) is not None or not any(character.isalnum() for character in _REFS.sub("", text)):
        yield "That is neither a tool call nor an answer in plain sentences."
        return
    named = set(_REFS.findall(known.upper()))
    for ref in dict.fromkeys(_REFS.findall(text)):
        if ref not in sources and (ref.startswith("S") or ref not in named):
            yield f"No tool returned {ref}."
    letters = _letters(known)
    for quotation in map("".join, _QUOTATION.findall(text)):
        pieces = re.split(r"…|\.\.\.", quotation)
        is_invented = any(_letters(piece) not in letters for piece in pieces)
        if is_invented and approx_word_count(terms_of(quotation)) >= MIN_QUOTATION:
            yield f'Nobody wrote "{quotation[:80]}". Quote word for word, or not at all.'
    if any(link not in known for link in _LINK.findall(text)):
        yield "Write no links. Cite refs."


def _letters(text: str) -> str:
    return "".join(filter(str.isalnum, folded(text)))
