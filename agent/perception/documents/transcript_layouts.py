"""The ways in which meeting tools write who spoke and when, and which of them a text follows."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise

from agent.perception.documents.speakers import speaker_in
from agent.perception.documents.turns import CLOCK, seconds_in

_DAY = r"(?:\d{1,4}[-/.]\d{1,2}[-/.]\d{1,4},? )?(?:[上下]午 ?)?"
_TIME = rf"[\[(（【]?{_DAY}(?P<clock>{CLOCK})(?P<half> ?[AaPp][Mm]\b)?(?: ?(?:-->|[-–~]) ?{CLOCK})?[\])）】]?"
_NAME = r"@?(?P<name>[^\W\d][^\n\t:：]{0,59}?)"
_GAP = r"[ \t]{1,3}(?:[-–—|•·][ \t]{1,3})?"
_COLON = r" ?(?:：|:(?!\S))"
_BREAK = r"\n\n?"
_AVATAR = rf"(?:[A-Z]{{1,3}}{_BREAK})?"  # copied from a web page, a picture without a photo is its initials
_FROM = rf"(?:From|[从從]|[来來]自|[发發]件人){_GAP}"
_TO = r"(?: {1,2}(?:[Tt]o|[对對至到给給]) (?P<to>[^\n:：]{1,80}))?"

_FIRST_PERSON = re.compile(r"\b(?:I|[Ww]e|[Ll]et['’]s|[Ll]et me|i['’](?:ll|m|ve))\b|我")
_REPLY = re.compile(r"(?i)\b(?:you|yes|yeah|ok|okay|sure|thanks|hi|hello|morning|great|bye)\b|[?？你好吗嗎吧嗯谢謝]")
_EVERYONE = re.compile(r"(?i)everyone|all\b|hosts?\b|panelists|所有|每|大家")
_HOUR = 3600


@dataclass(frozen=True, slots=True)
class _Layout:
    header: str  # a regular expression for what stands before a speaker's words, from the start of a line
    unmistakable: bool = False  # nothing but a transcript is written like this
    typed: bool = False  # a meeting's chat


_TIMED_LAYOUTS = (  # of two that fit equally often, the earlier wins
    _Layout(rf"{_TIME}{_GAP}{_FROM}{_NAME}{_TO}{_COLON}", unmistakable=True, typed=True),  # Zoom's saved chat
    _Layout(rf"{_TIME}\t{_NAME}:\t", unmistakable=True, typed=True),  # the chat of a Zoom recording
    _Layout(rf"\[{_NAME}\] {_TIME}:?", unmistakable=True),  # Zoom's saved captions
    _Layout(rf"{_TIME}(?:{_GAP})?{_NAME}(?:{_COLON}|\t)"),  # "[00:26] Ana: words"
    # Otter, Teams and Feishu have the words on the next line. Tencent Meeting has "Ana(00:00:26): words".
    _Layout(rf"{_AVATAR}{_NAME}:?(?:{_GAP}|(?=[\[(（【])){_TIME}(?:{_COLON}|$|(?<=[\])）】]))"),
    _Layout(rf"{_NAME}(?: {{2,3}}|\t){_TIME}"),  # Teams, where its line breaks were lost
    _Layout(rf"{_AVATAR}{_NAME}{_BREAK}{_TIME}$"),  # copied from the window of Meet, Teams or Otter
    _Layout(rf"@?{_TIME}(?:{_GAP}|{_BREAK}){_NAME}$"),  # Fathom, and Zoom's web page
)
_UNTIMED_LAYOUT = _Layout(rf"{_NAME}{_COLON}")  # Meet, which puts a time on its own line every few minutes
_UNNAMED_LAYOUT = _Layout(rf"{_TIME}(?:{_GAP}|$)")  # Whisper and dictation apps


@dataclass(frozen=True, slots=True)
class Header:
    """What stands before a speaker's words."""

    start: int  # in the text, as is `end`
    end: int
    speaker: str | None
    seconds: float | None  # from the start of the meeting
    typed: bool = False
    private: bool = False  # a direct message in the meeting's chat


def timed_headers(text: str) -> list[Header]:
    """The headers of the layout with names and times that fits best. Empty for a timetable or a log."""
    layout, matches = max(((each, _named(each, text)) for each in _TIMED_LAYOUTS), key=lambda found: len(found[1]))
    if not matches or len(matches) < len(_named(_UNTIMED_LAYOUT, text)) / 3:
        return []
    headers = _headers(layout, matches)
    is_recording = len(matches) > 1 and _is_recording_time(matches) and not _is_timetable(matches)
    return headers if layout.unmistakable or is_recording or is_talk(text, headers) else []


def untimed_headers(text: str) -> list[Header]:
    """Every "Ana:" that opens a line. A list of assignments has them too."""
    return _headers(_UNTIMED_LAYOUT, _named(_UNTIMED_LAYOUT, text))


def unnamed_headers(text: str) -> list[Header]:
    """The times that open the lines of a recording in which nobody is named."""
    matches = list(re.finditer(f"(?m)^{_UNNAMED_LAYOUT.header}", text))
    headers = _headers(_UNNAMED_LAYOUT, matches)
    return headers if _is_recording_time(matches) and not _is_timetable(matches) and is_talk(text, headers) else []


def is_talk(text: str, headers: Sequence[Header]) -> bool:
    """Whether the words after the headers read as people speaking, and not as entries in a list."""
    bodies = [text[header.end : end] for header, end in zip(headers, ends_of(text, headers), strict=True)]
    personal = [body for body in bodies if _FIRST_PERSON.search(body) or _REPLY.search(body)]
    return len(bodies) > 1 and 3 * len(personal) >= len(bodies) and any(map(_FIRST_PERSON.search, personal))


def ends_of(text: str, headers: Sequence[Header]) -> list[int]:
    """Where the words after each header end."""
    return [*(header.start for header in headers[1:]), len(text)] if headers else []


def _named(layout: _Layout, text: str) -> list[re.Match[str]]:
    """The layout's headers that hold a name. One in lower case counts if it comes again, or can be nothing else."""
    matches = list(re.finditer(f"(?m)^{layout.header}", text))
    counts = Counter(match["name"] for match in matches)
    names = {name for name, count in counts.items() if speaker_in(name, any_case=layout.unmistakable or count > 1)}
    return [match for match in matches if match["name"] in names]


def _headers(layout: _Layout, matches: Sequence[re.Match[str]]) -> list[Header]:
    headers, first = [], None
    for match in matches:
        parts = match.groupdict()
        seconds = _seconds(match) if "clock" in parts else None
        if seconds is not None:
            if first is None:
                first = seconds if seconds >= _HOUR else 0  # a start after an hour or more is a time of day
            seconds = (seconds - first) % (12 * _HOUR) if first else seconds
        speaker = speaker_in(parts["name"], any_case=True) if "name" in parts else None
        is_private = bool(parts.get("to")) and not _EVERYONE.match(parts["to"].strip())
        is_private |= bool(re.search(r"(?i)direct message|privately|私[聊信訊]", parts.get("name", "")))
        headers.append(Header(*match.span(), speaker, seconds, layout.typed, is_private))
    return headers


def _seconds(match: re.Match[str]) -> float:
    clock = match["clock"]
    return seconds_in(clock) * (60 if match["half"] and clock.count(":") == 1 else 1)


def _is_recording_time(matches: Sequence[re.Match[str]]) -> bool:
    """Whether the times have seconds, or start at zero, and run forwards."""
    clocks = [match["clock"] for match in matches]
    is_precise = any(clock.count(":") == 2 or seconds_in(clock) < 60 for clock in clocks[:1])
    backwards = sum(later < earlier for earlier, later in pairwise(map(seconds_in, clocks)))
    return is_precise and 4 * backwards < len(clocks)


def _is_timetable(matches: Sequence[re.Match[str]]) -> bool:
    """Whether every time is a round one, as in an agenda or a rota."""
    return all(re.search(r":(?:00|15|30|45|[1-5]0)$", match["clock"]) for match in matches)
