"""Detects by pitch that a voice note has more than one speaker. It cannot tell two similar voices apart."""

from collections.abc import Sequence

import numpy as np

from agent.perception.speech.audio import RATE, Samples

_FRAME = RATE // 20
_SHORTEST_PERIOD, _LONGEST_PERIOD = RATE // 400, RATE // 65
_FEWEST_VOICED_FRAMES = 12  # an exclamation says nothing of a person's usual pitch
_ONE_PERSONS_RANGE = 1.5  # between the usual pitch of their lowest and their highest utterance


def has_several_speakers(pitches: Sequence[float]) -> bool:
    return bool(pitches) and max(pitches) > _ONE_PERSONS_RANGE * min(pitches)


def median_pitch(samples: Samples) -> float | None:
    """An utterance's pitch in Hz, by autocorrelation. None if too little of it is voiced."""
    frames = samples[: len(samples) // _FRAME * _FRAME].reshape(-1, _FRAME)
    frames = frames - frames.mean(axis=1, keepdims=True)
    correlation = np.fft.irfft(np.abs(np.fft.rfft(frames, 2 * _FRAME)) ** 2)
    energy, by_period = correlation[:, 0], correlation[:, _SHORTEST_PERIOD:_LONGEST_PERIOD]
    periods = by_period.argmax(axis=1)
    voiced = (by_period.max(axis=1) > 0.5 * energy) & (energy > 0.02 * energy.max(initial=0)) & (periods > 0)
    if voiced.sum() < _FEWEST_VOICED_FRAMES:
        return None
    return RATE / (_SHORTEST_PERIOD + float(np.median(periods[voiced])))
