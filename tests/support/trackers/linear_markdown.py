"""What Linear makes of a title and a description when it saves them."""

import re

from markdown_it import MarkdownIt

_MARKDOWN = MarkdownIt("commonmark").enable(["table", "strikethrough"])
_PLAIN = {"paragraph_open", "paragraph_close", "inline", "text", "softbreak"}
_SOURCE = re.compile(r"(?:\A|\n\n)<https?://[^\s<>]+>\Z")
_IN_TITLES = {"mention": r"(?<![A-Za-z0-9])@\w+", "link": r"https?://\S+"}
_IN_DESCRIPTIONS = _IN_TITLES | {
    "link to a domain": r"\b[\w-]+\.[a-z]{2,}\b",
    "mention by address": r"linear\.app/[\w-]+/(?:profiles|issue)/[\w-]+",
    "mention of an issue": r"\b[A-Z][A-Z0-9]*-\d+\b",
    "fold": r"^\+\+\+",
    "emoji": r":[a-z_+-]+:",
}


def effects_of(title, description):
    """Every mention, link and piece of formatting, except a last paragraph that is only an address in <>."""
    blocks = _MARKDOWN.parse(_SOURCE.sub("", description))
    tokens = [token for block in blocks for token in (block, *(block.children or ()))]
    # Backslashes are gone by the time that mentions and addresses are looked for.
    words = "\n".join(token.content for token in tokens if token.type == "text")
    formatting = [f"formatting: {token.type}" for token in tokens if token.type not in _PLAIN and token.nesting >= 0]
    return [*_found(_IN_TITLES, title), *formatting, *_found(_IN_DESCRIPTIONS, words)]


def rewritten(description):
    """Bullets and links come back in Linear's own spelling."""
    return re.sub(r"(?<!\\)<(https?://[^\s<>]+)>", r"[\1](<\1>)", re.sub(r"(?m)^- ", "* ", description))


def _found(patterns, text):
    return [f"{name}: {found}" for name, pattern in patterns.items() for found in re.findall(pattern, text, re.M)]
