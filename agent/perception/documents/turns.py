"""Joins the fragments in which meeting tools save speech into speakers' turns."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace

from agent.language.script import has_han
from agent.perception.documents.prose import MAX_PASSAGE, join_wrapped, split_text
from agent.perception.documents.speakers import is_note_taker
from domain.media import Passage

CLOCK = r"\d{1,3}:\d{1,2}(?::\d{1,2})?(?:[.,]\d{1,3})?"

_SENTENCE_ENDS = tuple(".?!。？！")
_HESITATION = re.compile(r"(?:, ?)?(?<![\w-])(?:[Uu]h+m?|[Uu]m+|[Ee]rm)(?![\w-])(?:,|\.{3}|…)?|呃+[，、]?")
_STUTTER = re.compile(r"(?i)\b(I'll|we'll|I'm|I|we|the|a|to|and|by|can you|I will|I can)(?:,? \1(?![\w'’]))+")
_PAUSE = 3.0  # seconds that end a turn
_LONG_TURN = 600  # characters after which a turn ends with its sentence
_INTERJECTION = 16  # characters, as in "Yeah, right."
_MAX_INTERJECTIONS = 2


@dataclass(frozen=True, slots=True)
class Fragment:
    """A caption, or what stands under one name in a transcript."""

    text: str
    speaker: str | None
    start: float = 0.0
    end: float | None = None  # only captions have one
    new_voice: bool = False  # a caption shows that someone else speaks, but not who
    typed: bool = False  # in the meeting's chat, so it is complete as it stands


def as_passages(fragments: Sequence[Fragment]) -> list[Passage]:
    heard = [
        each for each in map(_without_hesitations, fragments) if each.text and not is_note_taker(each.speaker or "")
    ]
    return [
        Passage(piece, seconds=turn.start, speaker_name=turn.speaker)
        for turn in _turns(heard)
        for piece in split_text(turn.text, MAX_PASSAGE if turn.typed else 2 * _LONG_TURN)
    ]


def join_speech(before: str, after: str) -> str:
    """Joins two fragments. Tools put a full stop or an ellipsis wherever the speaker paused."""
    return join_wrapped(before.rstrip(".…") if after[:1].islower() else before, after)


def seconds_in(clock: str) -> float:
    return sum(float(part) * 60.0**power for power, part in enumerate(reversed(clock.replace(",", ".").split(":"))))


def _without_hesitations(fragment: Fragment) -> Fragment:
    """Without "um" and repeated small words, which would hide a promise and spoil its title."""
    if fragment.typed:
        return fragment
    return replace(fragment, text=_STUTTER.sub(r"\1", _HESITATION.sub("", fragment.text)).lstrip(" ,.").rstrip())


def _turns(fragments: Sequence[Fragment]) -> Iterable[Fragment]:
    is_punctuated = 4 * sum(each.text.endswith(_SENTENCE_ENDS) for each in fragments) >= len(fragments)
    turns: list[Fragment] = []
    for fragment in fragments:
        if turns and fragment.speaker is None and _follows_at_once(turns[-1], fragment):
            fragment = replace(fragment, speaker=turns[-1].speaker)  # some tools name a speaker only once
        if (at := _turn_continued(turns, fragment, is_punctuated)) is not None:
            turns[at] = replace(turns[at], end=fragment.end, text=join_speech(turns[at].text, fragment.text))
        else:
            turns.append(fragment)
    return turns


def _turn_continued(turns: Sequence[Fragment], fragment: Fragment, is_punctuated: bool) -> int | None:
    """Which turn the fragment goes on with: the last, or one that a listener's "yeah" cut in mid-sentence."""
    for at in range(len(turns) - 1, max(-1, len(turns) - 2 - _MAX_INTERJECTIONS), -1):
        turn, is_last = turns[at], at == len(turns) - 1
        if fragment.typed or fragment.new_voice or len(turn.text) > MAX_PASSAGE:
            break
        if turn.speaker == fragment.speaker:
            if is_last and _follows_at_once(turn, fragment):
                # Without names, the next sentence may be someone else's.
                is_over = turn.text.endswith(_SENTENCE_ENDS) and (turn.speaker is None or len(turn.text) > _LONG_TURN)
                return None if is_over else at
            return at if _is_cut(turn, fragment, is_punctuated, is_last) else None
        if fragment.speaker is None or len(turn.text) * (3 if has_han(turn.text) else 1) > _INTERJECTION:
            break
    return None


def _follows_at_once(turn: Fragment, fragment: Fragment) -> bool:
    return turn.end is not None and not fragment.new_voice and fragment.start - turn.end < _PAUSE


def _is_cut(turn: Fragment, fragment: Fragment, is_punctuated: bool, is_last: bool) -> bool:
    """Whether a sentence begins in the turn and ends in the fragment."""
    if turn.speaker is None and turn.end is not None:
        return False
    if fragment.text[0].islower() and not turn.text[0].islower():
        return (is_last and turn.speaker is not None) or not turn.text.endswith(_SENTENCE_ENDS)
    is_open = turn.text.endswith((",", "，", "、")) or (is_punctuated and turn.text[-1].isalnum())
    return is_open and (is_last or has_han(turn.text))
