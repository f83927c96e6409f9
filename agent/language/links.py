"""Finds the web addresses in chat text."""

import re
from urllib.parse import urlsplit

from domain.todos import MAX_LINK

_ADDRESS = re.compile(r"(?i)https?://[!#-;=?-_a-{}~]+")  # ends at a space, at Chinese, and at one of " < > ` |


def find_links(text: str) -> list[str]:
    """The addresses as written, without the punctuation that follows them."""
    return [_without_punctuation(found) for found in _ADDRESS.findall(text)]


def is_web_address(link: str) -> bool:
    """Whether a todo can keep this link. One with a user's name before its host hides where it leads."""
    try:
        parts = urlsplit(link)
    except ValueError:
        return False
    is_plain = link.isprintable() and not re.search(r"[\s\\•]", link)  # • stands for a masked secret
    return is_plain and len(link) <= MAX_LINK and parts.scheme in ("http", "https") and _is_host(parts.netloc)


def _is_host(place: str) -> bool:
    return re.fullmatch(r"\w[\w.-]*(?::\d+)?", place) is not None


def _without_punctuation(link: str) -> str:
    link = link.rstrip(".,;:!?'*")
    return link.rstrip(").,;:!?") if "(" not in link else link
