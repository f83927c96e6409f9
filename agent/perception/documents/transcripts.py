"""Reads a meeting's transcript, captions or chat into speakers' turns, whichever tool saved it."""

import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import reduce

from agent.perception.documents.captions import are_captions, around_captions, read_captions
from agent.perception.documents.meeting_day import day_in_header
from agent.perception.documents.minutes_labels import is_action_heading, is_tool_notice
from agent.perception.documents.notes import read_notes
from agent.perception.documents.prose import BULLET, strip_markdown
from agent.perception.documents.transcript_layouts import (
    Header,
    ends_of,
    is_talk,
    timed_headers,
    unnamed_headers,
    untimed_headers,
)
from agent.perception.documents.turns import CLOCK, Fragment, as_passages, join_speech, seconds_in
from domain.media import Passage

_TITLE = re.compile(
    r"(?im)^(?:.{0,150} [-–] |[^\w\n]{0,6})(?:transcript|文字[记記][录錄]|逐字稿|[转轉][写寫錄])[:：]?$"
)
_TIME_ALONE = re.compile(rf"(?m)^(?:#+ )?\[?({CLOCK})\]?$")
_SPOKEN_TIME = r"(?:(\d+) hours? )?(\d+) minutes?(?: (\d+) seconds?)?"
# The transcript pane of Teams holds each name and time twice, once for screen readers.
_TEAMS_REPEAT = re.compile(rf"(?m)^(?:[A-Z]{{1,3}}\n\n?)?.{{1,60}}\n\n?{_SPOKEN_TIME}\n?{CLOCK}\n")
_TEAMS_HEADER = re.compile(rf"(?m)^(.{{1,60}}?) {_SPOKEN_TIME}$")
_CHAT_QUOTATION = re.compile(r'(?:Replying to|Reacted to|Removed an? .{1,12} reaction from|回[复覆]|已[对對]) ?["“].*')


@dataclass(frozen=True, slots=True)
class Transcript:
    turns: list[Passage]
    before: str = ""  # a title, the attendees, or the tool's own notes
    after: str = ""
    timed: bool = True

    def passages(self, read: Callable[[str], list[Passage]]) -> list[Passage]:
        """The turns, between what `read` makes of the text around them."""
        day = day_in_header(self.before)
        return [replace(each, day=each.day or day) for each in (*read(self.before), *self.turns, *read(self.after))]


def read_transcript(text: str, names: Sequence[str] = ()) -> list[Passage] | None:
    """The turns, between any notes that stand around them. None if the text is no transcript."""
    found = find_transcript(text)
    return found.passages(lambda notes: read_notes(notes, names)) if found else None


def find_transcript(text: str, *, ends_with_paragraph: bool = False) -> Transcript | None:
    """With `ends_with_paragraph`, what follows an empty line in the last turn is no longer that speaker's."""
    if are_captions(text):
        return Transcript(as_passages(list(read_captions(text))), *around_captions(text))
    text = _plain(text)
    title_end = max((title.end() for title in _TITLE.finditer(text)), default=0)
    for start in dict.fromkeys((title_end, 0)):
        if headers := _headers_in(spoken := text[start:], is_titled=start > 0):
            end = _end_of_speech(spoken, headers[-1].end, ends_with_paragraph)
            turns = as_passages(list(_fragments(spoken[:end], headers)))
            is_timed = start > 0 or any(turn.seconds for turn in turns) or headers[0].seconds is not None
            return Transcript(turns, _TIME_ALONE.sub("", text[: start + headers[0].start]), spoken[end:], is_timed)
    return None


def _plain(text: str) -> str:
    """The text without emphasis, indents, long gaps and the tool's notices, and with a table's cells apart by tabs."""
    lines = (strip_markdown(line).strip() for line in text.split("\n"))
    text = "\n".join(_cells_apart(line) for line in lines if not is_tool_notice(line))
    text = re.sub(r"\n{3,}", "\n\n", re.sub(" {3,}", "  ", text))
    text, repeats = _TEAMS_REPEAT.subn("", text)
    return _TEAMS_HEADER.sub(_with_clock, text) if repeats else text


def _cells_apart(line: str) -> str:
    is_timed_row = re.match(rf"\| ?{CLOCK} ?\|", line)
    return "\t".join(cell.strip() for cell in line.strip("|").split("|")) if is_timed_row else line


def _with_clock(header: re.Match[str]) -> str:
    return f"{header[1]}  {':'.join(part or '0' for part in header.groups()[1:])}"


def _headers_in(text: str, *, is_titled: bool) -> list[Header]:
    if headers := timed_headers(text):
        return headers
    talk = text[: _end_of_speech(text, 0)]  # under "Action items", a name before a colon is an owner
    headers = untimed_headers(talk)
    is_dialogue = len({header.speaker for header in headers}) > 1 and is_talk(talk, headers)
    if headers and (is_titled or (is_dialogue and _is_mostly_turns(talk, headers))):
        return headers
    return unnamed_headers(text)


def _is_mostly_turns(text: str, headers: Sequence[Header]) -> bool:
    """Minutes quote people too, between their headings, lists and paragraphs."""
    lines = text[headers[0].start :].split("\n")
    others = sum(bool(BULLET.match(line)) or (line.startswith("#") and not _TIME_ALONE.match(line)) for line in lines)
    return 5 * others < len(headers)


def _end_of_speech(text: str, start: int, ends_with_paragraph: bool = False) -> int:
    """Where the action items begin that some tools and people add under a transcript."""
    position, has_words = start, False
    for number, line in enumerate(text[start:].split("\n")):
        if ((number or not start) and is_action_heading(line)) or (ends_with_paragraph and has_words and not line):
            return position
        position, has_words = position + len(line) + 1, has_words or bool(line)
    return len(text)


def _fragments(text: str, headers: Sequence[Header]) -> Iterator[Fragment]:
    latest = seconds_in(times[-1]) if (times := _TIME_ALONE.findall(text, 0, headers[0].start)) else 0.0
    for header, end in zip(headers, ends_of(text, headers), strict=True):
        latest = latest if header.seconds is None else header.seconds
        # Pairs of a time and the words after it. Otter writes only the time where it does not know the voice.
        first, *rest = _TIME_ALONE.split(text[header.end : end]) if not header.typed else [text[header.end : end]]
        if not header.private:
            yield Fragment(_words(first, header), header.speaker, latest, typed=header.typed)
        for clock, words in zip(rest[::2], rest[1::2], strict=True):
            latest = seconds_in(clock)
            yield Fragment(_words(words, header), header.speaker if header.seconds is None else None, latest)


def _words(body: str, header: Header) -> str:
    lines = [line.strip() for line in body.split("\n") if line.strip()]
    if header.typed:
        return "\n".join(line for line in lines if not _CHAT_QUOTATION.fullmatch(line))
    return reduce(_with_line, lines, "")


def _with_line(words: str, line: str) -> str:
    return f"{words}\n{line}" if words and BULLET.match(line) else join_speech(words, line)
