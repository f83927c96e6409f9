"""Writes chat text so that it cannot mention, link or format in Linear.

Linear rewrites Markdown when it saves it, and finds mentions and addresses once the backslashes are gone. So those are
broken with a word joiner, which is invisible and stays.
"""

import re

from bot.output.formats.markdown import WORD_JOINER, escape_markdown
from bot.output.text import one_line, web_link
from bot.platforms.utf16 import truncate
from domain.trackers import NewIssue

MAX_TITLE_UNITS = 255
_MENTION_OR_ADDRESS = re.compile(r"(?<![A-Za-z0-9])@(?=\w)|:(?=//)")
_DOMAIN_OR_ISSUE_KEY = re.compile(r"(?<=\S)(?:\.(?=[^\W\d])|-(?=\d))")
_LIST_RULE_OR_FOLD = re.compile(r"^(?=[-+=]|\d+[.)])")


def escape_title(title: str) -> str:
    """A title is not Markdown, so only mentions and addresses are broken."""
    return truncate(_MENTION_OR_ADDRESS.sub(rf"\g<0>{WORD_JOINER}", one_line(unescape_title(title))), MAX_TITLE_UNITS)


def unescape_title(title: str) -> str:
    return title.replace(WORD_JOINER, "")


def description_of(issue: NewIssue) -> str:
    """Each line is a paragraph, and the only link is the one to the message."""
    lines = [_escape_line(line) for paragraph in issue.paragraphs for line in paragraph.splitlines()]
    source = web_link(issue.source)
    return "\n\n".join(filter(None, [*lines, source and f"<{source}>"]))


def _escape_line(line: str) -> str:
    unlinked = _DOMAIN_OR_ISSUE_KEY.sub(rf"\g<0>{WORD_JOINER}", one_line(line))
    return _LIST_RULE_OR_FOLD.sub(WORD_JOINER, escape_markdown(unlinked))
