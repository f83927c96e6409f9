"""Reads WebVTT, SubRip and SubViewer captions, and the Word transcripts of Teams that are laid out like them."""

import re
from collections.abc import Iterator

from agent.perception.documents.prose import unescaped
from agent.perception.documents.speakers import speaker_in
from agent.perception.documents.turns import CLOCK, Fragment, seconds_in

_TIMING = re.compile(rf"^[ \t]*({CLOCK})(?: *--> *|,(?=\d+:))({CLOCK}).*", re.MULTILINE)
_VOICE = re.compile(r"<v(?:\.[^ <>]+)? ([^<>]+)>")
_MARKUP = re.compile(r"<[^<>]*>|\{\\[^{}]*\}")
_LABEL = re.compile(
    r"(?:\[([^\[\]]{1,60})\]:?|\(([^()]{1,60})\):?"
    r"|((?:[DM]rs?\. |Ms\. )?[^\W\d](?:[^:：.!?。，]|\.(?! )){0,59})(?:: |：))\s*+(.*)"
)
_CUE_ID = re.compile(r"\d+|[\w-]+/\d+-\d+")


def are_captions(text: str) -> bool:
    """Notes may say that a meeting moved "10:00 --> 11:00", but not to the second."""
    timing = _TIMING.search(text[:2000])
    return text.lstrip().startswith("WEBVTT") or (timing is not None and len(re.findall("[:.,]", timing[1])) > 1)


def around_captions(text: str) -> tuple[str, str]:
    """What someone has written above the first cue, and under the last."""
    before, *cues = _TIMING.split(text)
    words, _, after = cues[-1].partition("\n\n") if cues else ("", "", "")
    is_comment = words.strip() and not after.lstrip().startswith("NOTE")
    return before.partition("WEBVTT")[0].rstrip("0123456789 \t\n"), after if is_comment else ""


def read_captions(text: str) -> Iterator[Fragment]:
    parts = _TIMING.split(text)[1:]
    cues = [_spoken_lines(body) for body in parts[2::3]]
    names_above = _have_names_above(cues)
    previous = ""
    for start, end, lines in zip(parts[::3], parts[1::3], cues, strict=True):
        speaker = speaker_in(lines.pop(0), any_case=True) if names_above and len(lines) > 1 else None
        for line in lines:
            voice = _VOICE.search(line)
            words = " ".join(unescaped(_MARKUP.sub("", line)).split())
            new_voice = words.startswith(("- ", ">>"))
            name, words = (_voice_name(voice[1]), words) if voice else _split_speaker(words.lstrip("-> "))
            speaker = name or (None if new_voice else speaker)
            if words and (name or names_above or words != previous):  # rolling captions show each line twice
                yield Fragment(words, speaker, seconds_in(start), seconds_in(end), new_voice and not name)
                previous = words


def _spoken_lines(body: str) -> list[str]:
    """A cue's lines, without the number, name or note that comes before the next."""
    first, *others = re.split(r"\n[ \t]*\n", body.removesuffix("\n"))
    if not first.strip():  # Word and PDF put an empty line after every line
        first, others = "\n".join(block for block in others if not block.startswith("NOTE")), []
    lines = [line for line in first.split("\n") if line.strip()]
    if lines and not others and body.endswith("\n") and _CUE_ID.fullmatch(lines[-1].strip()):
        lines.pop()
    return lines


def _have_names_above(cues: list[list[str]]) -> bool:
    """Whether cues open with a line that is only a name."""
    firsts = [lines[0].strip() for lines in cues if len(lines) > 1]
    names = [line for line in firsts if not re.search(r"[<:：]|[.,]$", line) and speaker_in(line)]
    is_name_like = len(set(names)) < len(names) or all(" " in name for name in names)
    return bool(names) and 5 * len(names) >= 4 * len(cues) and is_name_like


def _voice_name(tag: str) -> str:
    name = unescaped(tag).strip()
    return speaker_in(name, any_case=True) or name


def _split_speaker(line: str) -> tuple[str | None, str]:
    if (label := _LABEL.fullmatch(line)) and (name := speaker_in(label[1] or label[2] or label[3])):
        return name, label[4]
    return None, line
