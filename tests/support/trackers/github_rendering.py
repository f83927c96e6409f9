"""What GitHub would make of a title or a body: its mentions, links and formatting."""

import html
import re
from functools import cache

from markdown_it import MarkdownIt

# These are looked for in the rendered text, so a backslash or an entity does not stop them.
_LIVE = re.compile(
    r"(?i)@[a-z\d][\w/-]*|(?:[\w.-]+/[\w.-]+)?#\d+|\bgh-\d+|https?://\S+|\bwww\.\S+|:[a-z\d_+-]+:|\$[^\s$\u2060][^$]*\$"
)
_PLAIN = {"paragraph_open", "paragraph_close", "inline", "text", "softbreak"}
# A whole comment shows nothing, and an address alone in its paragraph is the link to the message.
_MEANT = re.compile(r"(?m)^(?:<!--[^<>\n]*-->|<https?://[^<>\s]+>)$")


def effects_of_title(title):
    return [*_LIVE.findall(html.unescape(title)), *re.findall(r"`[^`]+`|<!--", title)]


def effects_of_body(body):
    blocks = _markdown().parse(_MEANT.sub("", body or ""))
    tokens = [token for block in blocks for token in (block, *(block.children or ()))]
    formatting = [token.type for token in tokens if token.type not in _PLAIN and not token.type.endswith("_close")]
    return formatting + [found for token in tokens if token.type == "text" for found in _LIVE.findall(token.content)]


@cache
def _markdown():
    return MarkdownIt("commonmark").enable(["table", "strikethrough"])
