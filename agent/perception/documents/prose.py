"""Joins wrapped lines, splits long ones and strips Markdown, in English and Chinese."""

import html
import re
from collections.abc import Iterator

from agent.language.script import has_han

MAX_PASSAGE = 3000  # characters in a passage
HEADING = re.compile(r" {0,3}#{1,6} +")
BULLET = re.compile(r"\s*([-*+–] |[•·・▪◦‣☐□]|\(?\d{1,3}([.)] |[、）])|\d{1,3}\.(?=[^\0-\x7f]))")


def join_wrapped(before: str, after: str) -> str:
    """Joins two halves of a wrapped line. Chinese wraps between any characters, English at a space or a hyphen."""
    if not before or not after:
        return before or after
    tight = any(has_han(edge) or edge in "，。、：；！？（）" for edge in (before[-1], after[0]))
    return before + ("" if tight or re.fullmatch(r"\w-", before[-2:]) else " ") + after


def split_text(text: str, longest: int = MAX_PASSAGE) -> Iterator[str]:
    """Splits text into pieces of at most `longest` characters, at the end of a sentence where it can."""
    while len(text) > longest:
        sentence = max(text.rfind(mark, 0, longest) for mark in (". ", "? ", "! ", "。", "？", "！"))
        end = sentence + 1 or text.rfind(" ", 0, longest) + 1 or longest
        yield text[:end].rstrip()
        text = text[end:].lstrip()
    yield text


def strip_markdown(line: str) -> str:
    line = re.sub(r"\*\*|(?<!\w)__|__(?!\w)|`", "", line.rstrip())
    line = re.sub(r"\\(?=[-_.#\[\]()!]( |$)|[\[\]])|\\$", "", line)  # as Google Docs and converters escape it
    line = re.sub(r"!?\[([^\[\]]{1,200})\]\(([^() ]{1,500})\)", r"\1 \2", line)
    return re.sub(r"^(\s*)(?:[-*+] )?\[ \] |^(\s*)[*+] ", r"\1\2- ", line).replace("<br>", " ")


def unescaped(text: str) -> str:
    """With its HTML entities decoded. If one has thousands of digits, which `int` refuses, the text stays as it is."""
    try:
        return html.unescape(text)
    except ValueError:
        return text
