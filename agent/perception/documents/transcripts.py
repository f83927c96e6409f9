"""Reads WebVTT and SubRip transcripts, as meeting tools save them, joining cues into speakers' turns."""

import html
import re
from collections.abc import Iterator
from dataclasses import dataclass, replace

from agent.perception.documents.prose import join_wrapped, split_text
from domain.media import Passage

_CLOCK = r"(?:\d{1,3}:)?\d{1,2}:\d{1,2}(?:[.,]\d{1,3})?"
_TIMING = re.compile(rf"^[ \t]*({_CLOCK}) *--> *({_CLOCK}).*", re.MULTILINE)
_VOICE = re.compile(r"<v(?:\.[^ >]+)? ([^<>]+)>")
_MARKUP = re.compile(r"<[^<>]*>|\{\\[^{}]*\}")
_LABEL = re.compile(r"(?:\[([^\[\]]{1,40})\]:?|\(([^()]{1,40})\):?|([^\W\d][^:：.!?。，]{0,39})(?:: |：))\s*(.*)")
_NOT_A_NAME = re.compile(r"(?i)action( item)?|to-?do|note|update|question|music|applause|laughter|inaudible|待办|注意")
_PAUSE = 3.0  # seconds that end a turn
_LONG_TURN = 600  # characters after which a turn ends with its sentence


@dataclass(frozen=True, slots=True)
class _Cue:
    start: float
    end: float
    text: str
    speaker: str | None
    new_voice: bool = False


def is_transcript(text: str) -> bool:
    return text.lstrip().startswith("WEBVTT") or _TIMING.search(text[:500]) is not None


def read_transcript(text: str) -> list[Passage]:
    turns: list[_Cue] = []
    for cue in _cues(text):
        last = turns[-1] if turns else None
        if last and cue.speaker is None and not cue.new_voice and cue.start - last.end < _PAUSE:
            cue = replace(cue, speaker=last.speaker)  # some tools name a speaker only on their first cue
        if last and cue.speaker == last.speaker and not cue.new_voice and not _turn_ends(last, cue):
            turns[-1] = replace(last, end=cue.end, text=join_wrapped(last.text, cue.text))
        else:
            turns.append(cue)
    pieces = ((turn, piece) for turn in turns for piece in split_text(turn.text))
    return [Passage(piece, seconds=turn.start, speaker_name=turn.speaker) for turn, piece in pieces]


def _turn_ends(turn: _Cue, cue: _Cue) -> bool:
    """Whether the turn ends before this cue. Without names, the next sentence may be someone else's."""
    finished = turn.text.endswith(tuple(".?!。？！")) and (turn.speaker is None or len(turn.text) > _LONG_TURN)
    return finished or cue.start - turn.end >= _PAUSE


def _cues(text: str) -> Iterator[_Cue]:
    parts = _TIMING.split(text)[1:]
    previous = ""
    for start, end, body in zip(parts[::3], parts[1::3], parts[2::3], strict=True):
        speaker = None
        for line in _spoken_lines(body):
            voice = _VOICE.search(line)
            words = " ".join(html.unescape(_MARKUP.sub("", line)).split())
            new_voice = words.startswith(("- ", ">>"))
            name, words = (html.unescape(voice[1]).strip(), words) if voice else _split_speaker(words.lstrip("-> "))
            speaker = name or (None if new_voice else speaker)
            if words and (name or words != previous):  # rolling captions show each line twice
                yield _Cue(_seconds(start), _seconds(end), words, speaker, new_voice and not name)
                previous = words


def _spoken_lines(body: str) -> list[str]:
    """A cue's lines, without the number, name or note that comes before the next."""
    blocks = re.split(r"\n[ \t]*\n", body.removesuffix("\n"))
    lines = blocks[0].split("\n")
    if len(blocks) == 1 and body.endswith("\n") and lines[-1].strip().isdigit():
        lines.pop()
    return lines


def _split_speaker(line: str) -> tuple[str | None, str]:
    if label := _LABEL.fullmatch(line):
        name = (label[1] or label[2] or label[3]).strip()
        words = re.sub(r"\(.*\)", "", name).split()
        capitalised = bool(words) and not (len(words) > 1 and (words[0][0].islower() or words[-1][0].islower()))
        short = len(words) <= 4 and len(re.findall("[\u3400-\u9fff]", name)) <= 4
        if capitalised and short and not _NOT_A_NAME.fullmatch(name):
            return name, label[4]
    return None, line


def _seconds(clock: str) -> float:
    return sum(float(part) * 60.0**power for power, part in enumerate(reversed(clock.replace(",", ".").split(":"))))
