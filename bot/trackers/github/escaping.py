"""Keeps an issue's title from mentioning, linking or formatting, in a way that can be undone."""

import re

from bot.output.formats.markdown import WORD_JOINER, without_autolinks
from bot.output.text import one_line

MAX_TITLE = 256
# A title shows backslashes as they are, and yet backticks make code of it. They are swapped for this look-alike.
_GRAVE_ACCENT = "\u02cb"
_TAG_OR_ENTITY = re.compile(r"<(?=[!/a-zA-Z])|&(?=\w+;)")
_JOINERS = re.compile(f"({_GRAVE_ACCENT}?)({WORD_JOINER}+)")


def escape_title(title: str) -> str:
    """A title that is too long is cut, and ends in an ellipsis."""
    title = one_line(title)
    escaped, kept = _escaped(title), MAX_TITLE
    while len(escaped) > MAX_TITLE:
        kept -= 1
        escaped = f"{_escaped(title[:kept])}…"
    return escaped


def unescape_title(title: str) -> str:
    return _JOINERS.sub(_restored, title)


def _escaped(title: str) -> str:
    """The title's own joiners are doubled, so that an odd one is always an escape."""
    unlinked = without_autolinks(title.replace(WORD_JOINER, WORD_JOINER * 2))
    return _TAG_OR_ENTITY.sub(rf"\g<0>{WORD_JOINER}", unlinked).replace("`", _GRAVE_ACCENT + WORD_JOINER)


def _restored(match: re.Match[str]) -> str:
    own_joiners, is_escaped = divmod(len(match[2]), 2)
    return ("`" if match[1] and is_escaped else match[1]) + WORD_JOINER * own_joiners
