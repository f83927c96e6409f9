"""Finds ticket keys and the numbers of issues and pull requests, written out or inside a link."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import lru_cache

_IN_TEXT = re.compile(
    r"(?P<url>https?://[!-~]+)"
    r"|(?<![A-Za-z0-9/_.-])(?:(?P<key>[A-Za-z]{2,10}-\d{1,6})"
    r"|(?:(?P<pull>[A-Z]{0,4}PR|MR|(?i:pr|pull request))|(?i:issue|ticket|bug)) ?[#!]? ?(?P<named>\d{2,7})"
    r"|[A-Za-z/-]{0,30}#(?P<bare>\d{2,7}))(?![A-Za-z0-9]|[.-]\d)"
)
_IN_URL = re.compile(
    r"/(?:(?P<pull>pull|merge_requests)|issues?|ticket|bugs?)/(?P<named>\d{1,7})\b|/(?P<key>[A-Z]{2,10}-\d{1,6})\b"
)
_STANDARDS = frozenset({"covid", "iso", "sha", "utf", "aes", "top", "mid", "pre", "post", "early", "late", "under"})


@dataclass(frozen=True, slots=True)
class Reference:
    label: str  # "ENG-431", "PR #210" or "#88"
    start: int
    end: int

    @property
    def number(self) -> str:
        """What tells it from others, since people write "210" for "PR #210"."""
        return re.split(r"[#-]", self.label)[-1]


def references_in(text: str) -> Iterator[Reference]:
    for found in _IN_TEXT.finditer(text):
        parts = _IN_URL.search(found["url"]) if found["url"] else found
        if parts and (label := _label(parts.groupdict())):
            yield Reference(label, *found.span())


def share_a_reference(one: str, other: str) -> bool | None:
    """None unless both texts have a reference."""
    ours, theirs = _numbers_in(one), _numbers_in(other)
    return not ours.isdisjoint(theirs) if ours and theirs else None


@lru_cache(maxsize=1024)
def _numbers_in(text: str) -> frozenset[str]:
    return frozenset(reference.number for reference in references_in(text))


def _label(parts: dict[str, str | None]) -> str | None:
    if key := parts["key"]:
        project, _, number = key.partition("-")
        is_key = project.isupper() or (len(project) <= 4 and len(number) >= 2)
        return key.upper() if is_key and project.lower() not in _STANDARDS else None
    return f"{'PR ' if parts['pull'] else ''}#{parts['named'] or parts['bare']}"
