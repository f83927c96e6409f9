"""Splits a stand-up into entries, one for each piece of work."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise

from agent.language.lexicon import lexicon
from agent.language.routine_work import is_routine
from agent.language.script import has_han, normalised
from agent.language.standup_headings import ORNAMENT, Heading, headings_in
from agent.language.word_classes import WordClass, words_of
from domain.frames import Section
from domain.todos import MAX_TITLE

MAX_STANDUP = 12_000  # characters; anything longer is a document

_LINE = re.compile(r"[^\n]+")
_OPENING = re.compile(rf"[> ]*(?:\[[ x]\] ?)?(?:(?!#\d|\[[a-z]+-\d){ORNAMENT}){{0,12}}")
_SEPARATOR = re.compile(
    r"\([^()\n]{0,200}\)"  # nothing in brackets separates
    r"|(?P<full>[;|。•] ?(?:\d[.)、] ?(?=\D))?|[.!] | / | \d[.)、] ?(?=\D))"
    r"|(?P<half>(?:,(?!\d{3}) ?|、| and | & | then )(?:and |then )?)"
)
_GOES_ON = re.compile(
    r"(?:but|so|because|as|which|that|it|they|still|not|no|just|only|almost|nearly|about|due|by|before|until|should|needs?"
    r"|waiting|pending|blocked|stuck|done|if|once|when|with|for|to|in|on|at|hopefully|eta)\b|\d+ ?%"
    r"|[但还只就等待因差剩预争已卡]|不过|进度|目前|大概|完成[了度]? ?(?:\d|一半|$)|截止|最[晚迟]"
    r"|.{1,8}[前内](?:完成|交|给|搞定)?$"
)


@dataclass(frozen=True, slots=True)
class Entry:
    start: int
    end: int
    section: Section | None  # None outside the sections: a greeting, a name, a closing remark
    precedes_heading: bool = False


def standup_entries(text: str) -> list[Entry]:
    """The entries in order, without headings and bullets. None at all unless the text is a stand-up."""
    plain = normalised(text) if len(text) <= MAX_STANDUP else ""
    if not (headings := headings_in(plain)):
        return []
    edges = [Heading(0, 0, None), *headings, Heading(len(plain), len(plain), None)]
    return [entry for heading, following in pairwise(edges) for entry in _under(heading, following.start, plain)]


def only_entries(text: str, entries: Sequence[Entry]) -> str:
    """The text with each entry on a line of its own and all else blank, so that "Today:" is not read as a deadline."""
    pieces, position = [], 0
    for entry in entries:
        gap = entry.start - position
        pieces += ["\n".ljust(gap)[:gap], text[entry.start : entry.end]]
        position = entry.end
    return "".join(pieces)


def _under(heading: Heading, end: int, text: str) -> Iterator[Entry]:
    section, previous_end = heading.section, None
    lines = [line for line in _LINE.finditer(text, heading.end, end) if line[0].strip()]
    for line in lines:
        opening = _OPENING.match(text, line.start(), line.end())
        start = opening.end() if opening else line.start()
        is_paragraph = previous_end and text.count("\n", previous_end, start) > 1 and start == line.start()
        is_question = line[0].rstrip("*_ ").endswith("?") and line is not lines[-1] and start <= line.start() + 1
        if is_paragraph or (is_question and line[0].lstrip("*_ ").startswith(("how", "what", "any"))):
            section = None  # the stand-up is over, or its form has a further question
        previous_end = line.end()
        for first, last in _pieces(text, start, line.end(), section) if section else [(start, line.end())]:
            if any(map(str.isalnum, text[first:last])) or section is Section.BLOCKERS:
                yield Entry(first, last, section, precedes_heading=line is lines[-1] and end < len(text))


def _pieces(text: str, start: int, end: int, section: Section) -> Iterator[tuple[int, int]]:
    """A line may list several pieces of work: "sent the budget, worked on the deck"."""
    breaks = [found for found in _SEPARATOR.finditer(text, start, end) if found.lastgroup]
    for found, stop in zip(breaks, [*(later.start() for later in breaks[1:]), end], strict=False):
        before, after = text[max(start, found.start() - MAX_TITLE) : found.start()], text[found.end() : stop].strip()
        if not _GOES_ON.match(after) and (found["full"] or _is_other_work(before, found[0], after, section)):
            yield start, found.start()
            start = found.end()
    yield start, end


def _is_other_work(before: str, separator: str, after: str, section: Section) -> bool:
    words, lists = words_of(after), lexicon().words
    if section is Section.BLOCKERS or not words or not before.strip():
        return False
    is_comma = separator.startswith(",")
    if not is_comma and (before.strip() in lexicon().base_forms or before.strip() in lexicon().verbs):
        return False  # "write and send the report"
    if is_routine(before) or (is_routine(after) and is_comma):
        return True
    if has_han(after):
        return is_comma or words[0].kind is WordClass.VERB or words[0].key in lists["verb"]
    first = words[words[0].key in ("i", "also") and len(words) > 1]
    has_object = any(word.kind is WordClass.DETERMINER for word in words[1:3])
    if first.key in lexicon().base_forms or (first.key in lists["verb"] and has_object):
        return not any(word.key in ("it", "them") for word in words[1:3])
    # Today's bare names are each a piece of work. Yesterday's share their verb: "worked on the deck, the budget".
    return is_comma and section is Section.PLAN and not any(word.key in lists["finite"] for word in words)
