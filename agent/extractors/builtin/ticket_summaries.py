"""Finds the summary that a ticket was introduced with: "ENG-431: Export fails on empty rows"."""

import re
from collections.abc import Sequence

from agent.language.references import Reference, references_in
from agent.language.script import has_han
from agent.language.terms import approx_word_count, terms_of
from agent.language.word_classes import WordClass, words_of
from domain.frames import Frame

LONGEST = 70  # characters
_AFTER = re.compile(
    r""" ?(?:[(（"“「](?P<enclosed>[^()（）"”」]+)[)）"”」]|(?:\] |[:：] ?|[-–—]{1,2} |(?<= ))(?P<rest>.+))"""
)
_BEFORE = re.compile(r"(?:.{0,20} -- )?(?P<rest>.+?) ?(?::| [-–—]) ?")
_END = re.compile(r" [-–—]{1,2} |[.,;:!，。；] |[，。；]| ?[(（]|https?://")
_TALK = frozenset({
    "i", "we", "you", "me", "my", "our", "it", "this", "that", "one", "next", "here", "+1", "?", "needs", "assign",
    "assigned", "summary", "ok", "thanks", "please", "pr", "我", "你",
})  # fmt: skip


def summary_of(key: str, frames: Sequence[Frame]) -> str:
    """`frames` are the recent messages, the oldest first. Empty when none of them gives a summary."""
    is_first = True
    for frame in frames:
        for line in frame.event.text.splitlines():
            found = list(references_in(line))
            if found and all(reference.label.split("#")[-1] == key.split("#")[-1] for reference in found):
                if summary := _summary_in(line, found[-1], is_first and not frame.mentions):
                    return summary
                is_first = False
    return ""


def _summary_in(line: str, reference: Reference, introduces: bool) -> str:
    """What follows a key later in the talk is mostly a remark, unless it stands in brackets or quotation marks."""
    before, after = line[: reference.start], line[reference.end :]
    following = _AFTER.match(after)
    if following and following["enclosed"]:
        return _checked(following["enclosed"])
    is_link = line.startswith("http", reference.start)
    if not (introduces or is_link or before.endswith(("[", "[#"))):
        return ""
    if following and (following["rest"][:1].isupper() or not re.match(r" \w", after)):
        return _checked(following["rest"]) if is_link or len(terms_of(before)) < 2 or "http" in before else ""
    preceding = _BEFORE.fullmatch(before[-2 * LONGEST :]) if is_link and not after.strip() else None
    return _checked(preceding["rest"]) if preceding else ""


def _checked(text: str) -> str:
    summary = " ".join(_END.split(text.strip(" -"), maxsplit=1)[0].split()).rstrip(".!")
    words = words_of(summary)
    is_talk = any(word.key in _TALK for word in words) or any(word.kind is WordClass.OTHER for word in words[:1])
    is_telling = approx_word_count(terms_of(summary)) >= (1.5 if has_han(summary) else 2)
    return summary if is_telling and not is_talk and len(summary) <= LONGEST else ""
