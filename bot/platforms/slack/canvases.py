"""Rewrites a canvas as Markdown, which the reader of notes takes. Slack serves it as HTML, with ids for names."""

import re
from html.parser import HTMLParser

from bot.platforms.fields import Fields
from bot.platforms.slack.blocks import MAX_INDENT
from bot.platforms.slack.markup import escape, plain_text
from bot.platforms.slack.workspace import Workspace
from config.unreadable import UnreadableFileError

CANVAS_TYPE = "application/vnd.slack-docs"

_HEADINGS = frozenset({"h1", "h2", "h3", "h4", "h5", "h6"})
_LINES = _HEADINGS | {"p", "div", "li", "ul", "ol", "blockquote", "pre", "hr", "br", "table"}
_LEFT_OUT = frozenset({"script", "style", "head", "pre", "del", "s", "strike"})
_LEFT_OUT_CLASSES = frozenset({"prettyprint", "embedded-file", "embedded-link"})  # code, and the ids of other files
_ID = re.compile(r"(?<!\w)(@[UW]|#[CG])((?=[A-Z]*\d)[A-Z0-9]{7,})(?![A-Za-z0-9])")
_GROUP_ID = re.compile(r"(?<!\w)@(S(?=[A-Z]*\d)[A-Z0-9]{7,})(?![A-Za-z0-9])")
_MOMENT = re.compile(r":? ?\[\d{1,2}(?::\d\d){1,2}\]")  # of a huddle, after each line of its notes
_ACTION_ITEMS = re.compile(r"(?i)✅|action items|(行[动動]|操作|待[办辦])(事?[项項])")


def is_canvas(file: Fields) -> bool:
    return file.get("filetype") in ("quip", "canvas") or file.get("mimetype") == CANVAS_TYPE


def canvas_as_markdown(page: str, workspace: Workspace) -> str:
    if not page.lstrip().startswith("<"):
        raise UnreadableFileError("slack_canvas_unread")
    parser = _CanvasParser()
    try:
        parser.feed(f"{page}<p>")
    except (AssertionError, ValueError):  # how HTMLParser refuses a broken "<![", and an entity of thousands of digits
        raise UnreadableFileError("slack_canvas_unread") from None
    markup = _GROUP_ID.sub(r"<!subteam^\1>", _ID.sub(r"<\1\2>", escape("\n".join(parser.lines))))
    text = plain_text(markup, workspace)
    return _action_items(text) if "Slack AI took notes" in text or len(_MOMENT.findall(text)) > 1 else text


def _action_items(notes: str) -> str:
    """That section of a huddle's notes. Their summary tells of the same work in other words, and of much else."""
    sections = re.split(r"(?m)^(?=#+ )", _MOMENT.sub("", notes))
    wanted = [section for section in sections if _ACTION_ITEMS.search(section.partition("\n")[0])]
    return "".join(wanted or sections)


class _CanvasParser(HTMLParser):
    def __init__(self) -> None:
        super().__init__()
        self.lines: list[str] = []
        self._prefix, self._words = "", list[str]()
        self._row: list[list[str]] | None = None
        self._is_first_row = False
        self._depth = 0  # of lists
        self._left_out: str | None = None  # the tag at whose end reading goes on

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        classes = (dict(attrs).get("class") or "").split()
        if self._left_out or tag in _LEFT_OUT or _LEFT_OUT_CLASSES.intersection(classes):
            self._left_out = self._left_out or tag
        elif tag == "tr":
            self._row = []
        elif self._row is not None and tag in ("td", "th"):
            self._row.append([])
        elif tag in _LINES and (self._row is not None or (self._prefix and tag in ("p", "br"))):
            self.handle_data(" ")
        elif tag in _LINES:
            self._start_line(tag, is_ticked="checked" in classes)

    def handle_endtag(self, tag: str) -> None:
        if self._left_out:
            self._left_out = None if tag == self._left_out else self._left_out
        elif tag == "tr" and self._row is not None:
            cells = [" ".join("".join(cell).split()).replace("|", "\\|") for cell in self._row]
            self.lines += [f"| {' | '.join(cells)} |", *["|" + " --- |" * len(cells)] * self._is_first_row]
            self._row, self._is_first_row = None, False
        elif tag in _LINES and tag != "br" and self._row is None:
            self._end_line()
            self._depth = max(0, self._depth - (tag in ("ul", "ol")))

    def handle_data(self, data: str) -> None:
        if not self._left_out:
            (self._row[-1] if self._row else self._words).append(data.replace("\u200b", ""))

    def _start_line(self, tag: str, *, is_ticked: bool) -> None:
        self._end_line()
        if tag == "li":
            self._prefix = "    " * min(self._depth - 1, MAX_INDENT) + ("- [x] " if is_ticked else "- ")
        elif tag in _HEADINGS:
            self._prefix = "#" * int(tag[1]) + " "
        elif tag in ("ul", "ol"):
            self._depth += 1
        elif tag == "table":
            self.lines.append("")
            self._is_first_row = True

    def _end_line(self) -> None:
        if words := " ".join("".join(self._words).split()):
            self.lines.append(self._prefix + words)
        self._prefix, self._words = "", []
