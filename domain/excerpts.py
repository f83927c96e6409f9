"""Cuts titles and quotations out of text, without parting a bracket or a quotation mark from its partner."""

import re
from collections import deque

_PARTNERS = dict(zip('(（[【〔{《〈「『“‘"', ')）]】〕}》〉」』”’"', strict=True))
CLOSING_MARKS = "".join(_PARTNERS.values())
_MAX_DEPTH = 4
_ROUND = str.maketrans("（）", "()")  # people open with one width and close with the other
# The bracket of a sad face, and the apostrophe in "don’t", have no partner.
_MARK = re.compile(rf"(?<!\S)[:;]-?\((?!\w)|’[a-z]|(?P<mark>[{re.escape(''.join(_PARTNERS) + CLOSING_MARKS)}\n])")


def shortened(text: str, limit: int) -> str:
    """At most `limit` characters. A cut is marked with …, and brackets that it leaves open are closed after it."""
    if len(text) <= limit:
        return text
    cuts = (closed(f"{text[: limit - 1 - room].rstrip()}…") for room in range(min(limit, _MAX_DEPTH + 1)))
    return next((cut for cut in cuts if len(cut) <= limit), "…")


def shortened_line(text: str, limit: int) -> str:
    """The text without line breaks, and cut to `limit` characters."""
    return shortened(" ".join(text.split()), limit)


def closed(text: str) -> str:
    """The text with the closing marks that it lacks."""
    return text + "".join(_PARTNERS[text[at]] for at in reversed(_brackets(text)[1]))


def excerpt(text: str, start: int, end: int, limit: int) -> str:
    """`text[start:end]` letter for letter, grown to the partners of its brackets where `limit` has room for them."""
    end = min(end, start + limit)
    offset = max(0, start - limit)
    for first, last in _brackets(text[offset : end + limit])[0]:
        opens, closes = first + offset, last + offset
        is_parted = (start <= opens < end) != (start <= closes < end)
        if is_parted and max(end, closes + 1) - min(start, opens) <= limit:
            start, end = min(start, opens), max(end, closes + 1)
    return text[start:end]


def unquoted(text: str) -> str:
    """The text without quotation marks that stand around all of it."""
    is_quoted = text.startswith(tuple('"“‘「『')) and (0, len(text) - 1) in _brackets(text)[0]
    return text[1:-1] if is_quoted or (len(text) > 1 and text[0] == text[-1] == "'") else text


def _brackets(text: str) -> tuple[list[tuple[int, int]], list[int]]:
    """Where each pair of marks stands, inner pairs first, and where those stand that the last line leaves open."""
    pairs: list[tuple[int, int]] = []
    still_open: deque[int] = deque(maxlen=_MAX_DEPTH)
    for found in _MARK.finditer(text):
        if not (mark := found["mark"]):
            continue
        awaited = [_PARTNERS[text[at]].translate(_ROUND) for at in reversed(still_open)]
        if mark == "\n":
            still_open.clear()
        elif mark.translate(_ROUND) in awaited:
            for _ in range(awaited.index(mark.translate(_ROUND))):
                still_open.pop()
            pairs.append((still_open.pop(), found.start()))
        elif mark in _PARTNERS and not (mark == '"' and text[found.start() - 1 : found.start()].isdigit()):  # inches
            still_open.append(found.start())
    return pairs, list(still_open)
