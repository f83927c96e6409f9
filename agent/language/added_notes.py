"""Finds the note that people add to a request: "Note: only on Safari", 备注：要盖章."""

import re
from dataclasses import dataclass

from agent.language.links import find_links
from agent.language.script import normalised

_NOTE = re.compile(
    r"(?:^|(?<=[.!?,;(。\n\0])) {0,3}"
    r"(?:(?:please |one |side )?(?:note|nb|n\.b\.|ps|p\.s\.|fyi|备注|附注|注意事项|注意|注|补充)(?: ?:| -) ?"
    r"|(?:please )?(?:note|keep in mind|bear in mind),? that |(?:please note|keep in mind|bear in mind|nb|p\.s\.),? "
    r"|请?注意(?![力到]),?)"
    r"(?P<words>[^\n]+)"
)
_SENTENCE_END = re.compile(r"[.!?](?= |$)|[。!?]")


@dataclass(frozen=True, slots=True)
class AddedNote:
    start: int  # of its label
    end: int
    words: str


def find_note(text: str) -> AddedNote | None:
    """The first labelled note. It runs to the end of its sentence, or of its brackets."""
    plain = normalised(text)
    for link in find_links(plain):
        plain = plain.replace(link, "\0" * len(link))
    if not (found := _NOTE.search(plain)):
        return None
    start, end = found.span("words")
    closer = re.compile(r"\)") if plain[: found.start()].endswith("(") else _SENTENCE_END
    if closed := closer.search(plain, start, end):
        end = closed.start()
    words = " ".join(text[start:end].split())
    return AddedNote(found.start(), end, words) if any(map(str.isalnum, words)) else None
