"""Finds the speech in a stream of sound and packs it into the 30-second windows that Whisper takes."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import pairwise

import numpy as np
from faster_whisper.vad import VadOptions, get_speech_timestamps

from agent.perception.speech.audio import RATE, Samples

MARGIN_SECONDS = 0.4  # kept on each side of the speech
_WINDOW = 30 * RATE
_UNDECIDED = 2 * RATE  # speech this near the end of a block may go on in the next
_DETECTION = VadOptions(
    min_speech_duration_ms=150,
    min_silence_duration_ms=400,
    max_speech_duration_s=29,
    speech_pad_ms=round(MARGIN_SECONDS * 1000),
)


@dataclass(frozen=True, slots=True)
class Utterance:
    """Speech between two pauses."""

    start: float  # seconds into the recording
    samples: Samples
    pause_before: float = 0.0  # seconds of the samples, beyond the margin, that are not speech
    pause_after: float = 0.0

    @property
    def seconds(self) -> float:
        return len(self.samples) / RATE


def utterances(blocks: Iterable[Samples]) -> Iterator[Utterance]:
    sound, offset = np.zeros(0, np.float32), 0
    remaining = iter(blocks)
    block = next(remaining, None)
    while block is not None:
        sound, block = np.concatenate([sound, block]), next(remaining, None)
        settled = len(sound) if block is None else max(0, len(sound) - _UNDECIDED)
        spans = get_speech_timestamps(_amplified(sound), _DETECTION)
        if spans and block is None and offset + len(sound) <= _WINDOW:
            yield from _uncut(sound, spans)
            return
        for span in spans:
            if span["end"] > settled:
                settled = min(settled, span["start"])
                break
            yield Utterance((offset + span["start"]) / RATE, sound[span["start"] : span["end"]].copy())
        sound, offset = sound[settled:], offset + settled


def windows(speech: Iterable[Utterance]) -> Iterator[list[Utterance]]:
    """Packs whole utterances into windows, without the pauses: a window costs the same full or empty."""
    window: list[Utterance] = []
    for utterance in speech:
        if window and sum(len(each.samples) for each in (*window, utterance)) > _WINDOW:
            yield window
            window = []
        window.append(utterance)
    if window:
        yield window


def _uncut(sound: Samples, spans: list[dict[str, int]]) -> Iterator[Utterance]:
    """Splits a one-window recording but keeps its pauses: dropping them gains nothing, and may lose a soft word."""
    edges = [0, *(span["start"] for span in spans[1:]), len(sound)]
    for span, (start, end) in zip(spans, pairwise(edges), strict=True):
        yield Utterance(start / RATE, sound[start:end], (span["start"] - start) / RATE, (end - span["end"]) / RATE)


def _amplified(sound: Samples) -> Samples:
    """The sound at a normal volume. The detector misses speech that was recorded from across the room."""
    peak = float(np.abs(sound).max())
    return sound * np.float32(0.5 / max(peak, 0.005)) if peak < 0.5 else sound
