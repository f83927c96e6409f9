"""Reads the messages and their speakers from a screenshot of a chat.

A name is a short line right above a message and set apart from it. A heading looks the same, so some sign of a chat is
needed too: a time beside the name, a bubble, or a name that the team knows or that comes again.
"""

import re
from collections import Counter
from dataclasses import dataclass, replace

from rapidfuzz.distance import Levenshtein

from agent.language.script import has_han, simplified
from agent.perception.documents.prose import BULLET, split_text
from agent.perception.screenshots.page import Box, Page, TextLine, confidence_of, differ
from agent.perception.screenshots.paragraphs import paragraphs_of, text_of, wrapped_ends
from agent.perception.screenshots.ui_text import is_day, is_ui_text, without_timestamp
from domain.media import Hints, Passage

_NAME = re.compile(r"[^\W\d][\w.'-]*( [\w.'-]+){0,3}")
_GUESSED = 0.7  # under the 0.75 at which a change needs a decision
_SENTENCE = 25  # characters; a title or a button has fewer


@dataclass(frozen=True, slots=True)
class _Header:
    line: TextLine
    name: str
    body: TextLine  # the message's first line
    has_time: bool
    confidence: float  # in the name


def messages_in(page: Page, hints: Hints) -> list[Passage]:
    """The chat's messages as passages. Empty when the page is no chat."""
    wrapped = wrapped_ends(page.lines)
    headers = _headers(page, hints, wrapped)
    named = {header.line for header in headers}
    names = {header.name for header in headers}
    said = (line for line in page.lines if line in wrapped or not (line in named or _is_ui_line(line, names)))
    lines = [_without_pale_time(line) for line in said]
    blocks = [block for whole in paragraphs_of(lines) for block in _split_at_headers(whole, headers)]
    if not headers and not _has_two_sides(blocks):
        return []

    # A chat of two shows the other's name once, as its title.
    partner = None if headers else _known_name(blocks[0][0].text, hints)
    messages = []
    for block in blocks:
        header = _header_of(block[0], headers, page)
        if header or not _is_outside_messages(block, headers, page):
            speaker = header.name if header else partner if block[0].box.left < page.width / 6 else None
            confidence = min(confidence_of(block), header.confidence if header else 1)
            messages += [Passage(piece, confidence, speaker_name=speaker) for piece in split_text(text_of(block))]
    return messages


def _headers(page: Page, hints: Hints, wrapped: set[TextLine]) -> list[_Header]:
    found = [header for line in page.lines if line not in wrapped and (header := _as_header(line, page, hints))]
    counts = Counter(header.name for header in found)
    sure = [header for header in found if header.has_time]
    if len(sure) < 2:  # where an app shows a time beside its names, a line without a time is no name
        sure = [
            header
            for header in found
            if header.has_time or header.name in hints.names or counts[header.name] > 1 or _opens_bubble(header)
        ]
    kept = [header for header in found if any(_look_alike(header.line, other.line) for other in sure)]
    bodies = {header.body for header in kept if header.has_time}
    return sorted((header for header in kept if header.line not in bodies), key=lambda header: header.line.box.top)


def _opens_bubble(header: _Header) -> bool:
    return header.body.style.in_bubble and header.line.confidence > 0.7 and not BULLET.match(header.body.text)


def _as_header(line: TextLine, page: Page, hints: Hints) -> _Header | None:
    shown = without_timestamp(line.text)
    name = re.sub(r"^[~\W]+|[:：]$| (admin|owner)$", "", shown)
    if not _NAME.fullmatch(name) or (has_han(name) and len(name.split()[0]) > 10) or is_ui_text(name) or is_day(name):
        return None
    below = [other for other in page.lines if _is_right_under(line, other) and not is_ui_text(other.text)]
    if not below:
        return None
    body = min(below, key=lambda other: other.box.top)
    beside = (other for other in page.lines if other.box.level_with(line.box) and other.box.left > line.box.right)
    has_time = shown != line.text or any(not without_timestamp(other.text) for other in beside)
    known = _known_name(name, hints)
    words = name.split()
    is_proper = len(words) == 1 or not (words[0][0].islower() or words[-1][0].islower())
    if (known or is_proper) and (_stands_out(line, body) or (has_time and (known or not _is_sentence(name, 16)))):
        guess = None if known else _similar_name(name, hints)
        return _Header(line, known or guess or name, body, has_time, _GUESSED if guess else 1)
    return None


def _known_name(name: str, hints: Hints) -> str | None:
    """The team's spelling of a name that differs only in what looks the same."""
    return next((known for known in hints.names if _ocr_key(known) == _ocr_key(name)), None)


def _similar_name(name: str, hints: Hints) -> str | None:
    """The one known name that is a character off. That is usually a misreading, but "Wei Chan" may be someone else."""
    if len(name) < (3 if has_han(name) else 7):
        return None
    close = [known for known in hints.names if Levenshtein.distance(_ocr_key(known), _ocr_key(name)) == 1]
    return close[0] if len(close) == 1 else None


def _ocr_key(name: str) -> str:
    return re.sub(r"\W", "", simplified(name).casefold()).replace("rn", "m").translate(str.maketrans("i10", "llo"))


def _is_right_under(line: TextLine, other: TextLine) -> bool:
    height = max(line.box.height, other.box.height)
    gap, indent = other.box.top - line.box.bottom, other.box.left - line.box.left
    return -0.2 * height < gap < 1.8 * height and -0.6 * height < indent < 1.6 * height


def _stands_out(line: TextLine, body: TextLine) -> bool:
    return (
        differ(line.style.foreground, body.style.foreground, by=45)
        or differ(line.style.background, body.style.background, by=8)
        or line.style.stroke > 1.25 * body.style.stroke
    )


def _look_alike(one: TextLine, other: TextLine) -> bool:
    is_aligned = abs(one.box.left - other.box.left) < one.box.height
    return is_aligned and not differ(one.style.background, other.style.background, by=8)


def _is_ui_line(line: TextLine, names: set[str]) -> bool:
    """Whether the line is the app's own text, or a name whose message is cut off or is a picture."""
    shown = without_timestamp(line.text)
    return is_ui_text(line.text) or (shown != line.text and shown in names)


def _without_pale_time(line: TextLine) -> TextLine:
    """The line without a pale timestamp at its end. A time in the text's own colour stays: "by 10:30"."""
    return replace(line, text=without_timestamp(line.text) or line.text) if line.style.ends_pale else line


def _has_two_sides(blocks: list[list[TextLine]]) -> bool:
    """Whether there are bubbles of two colours, which shows a chat even without names."""
    backgrounds = [first.style.background for first, *_ in blocks if first.style.in_bubble]
    return any(differ(background, backgrounds[0], by=20) for background in backgrounds)


def _split_at_headers(block: list[TextLine], headers: list[_Header]) -> list[list[TextLine]]:
    bodies = {header.body.box for header in headers}
    starts = [at for at, line in enumerate(block) if at == 0 or line.box in bodies]
    return [block[start:end] for start, end in zip(starts, [*starts[1:], None], strict=True)]


def _header_of(line: TextLine, headers: list[_Header], page: Page) -> _Header | None:
    """The last name above the line, if the line is drawn like that name's message. The viewer's own are not."""
    header = next((header for header in reversed(headers) if header.body.box.top <= line.box.top), None)
    if header is None or differ(header.body.style.background, line.style.background, by=8):
        return None
    # A name that was not recognised as one may stand in between, and then this is someone else.
    name = header.line
    styled = [other.box for other in page.lines if not _stands_out(name, other) and _stands_out(other, header.body)]
    for box in (*styled, *page.illegible):
        is_between = header.body.box.bottom <= box.top <= line.box.top
        if is_between and abs(box.left - name.box.left) < name.box.height and _is_name_sized(box, name.box):
            return None
    return header if -line.box.height < line.box.left - header.body.box.left < 2.5 * line.box.height else None


def _is_name_sized(box: Box, name: Box) -> bool:
    return box.height > 0.6 * name.height and 1.5 * box.height < box.width < 12 * box.height


def _is_outside_messages(block: list[TextLine], headers: list[_Header], page: Page) -> bool:
    """Whether the block is the title, the sidebar, the initials in an avatar or a divider between days."""
    first = block[0]
    if is_day(first.text) and len(block) == 1 and abs(first.box.left + first.box.right - page.width) < page.width / 3:
        return True
    if headers and first.box.right < min(header.line.box.left for header in headers):
        return True
    title_bar = headers[0].line.box.top if headers else page.width / 4
    return first.box.top < title_bar and not first.style.in_bubble and not _is_sentence(first.text, _SENTENCE)


def _is_sentence(text: str, length: int) -> bool:
    return sum(3 if has_han(character) else 1 for character in text) >= length
