"""Runs Whisper on one window of speech at a time."""

from bisect import bisect_right
from collections.abc import Callable, Sequence
from dataclasses import replace
from itertools import accumulate
from pathlib import Path
from statistics import median
from typing import Any

import ctranslate2
import numpy as np
from faster_whisper import WhisperModel
from faster_whisper.audio import pad_or_trim

from agent.perception.speech import guidance
from agent.perception.speech.audio import RATE, Samples
from agent.perception.speech.passages import SpokenWord, likelihood
from agent.perception.speech.utterances import MARGIN_SECONDS, Utterance
from config.unreadable import UnreadableFileError
from domain.media import Hints

_NOISE = 0.2  # words less likely than this are Whisper's guess at something that is not speech
_LOOPING = 2.4  # text that compresses better than this repeats itself
_WORTH_A_SECOND_TRY_SECONDS = 1.5
_SLOWEST_WORDS_A_SECOND = 0.7


class Recogniser:
    def __init__(self, folder: Path, device: str, announce_device: Callable[[str], object]) -> None:
        if device == "auto" and ctranslate2.get_cuda_device_count():
            announce_device("cuda")
            try:
                self._whisper = _Whisper(str(folder), device="cuda", compute_type="auto")
                self._languages(np.zeros(RATE, np.float32))  # a missing CUDA library shows only on first use
            except (RuntimeError, ValueError):
                announce_device("cpu")
            else:
                return
        try:
            self._whisper = _Whisper(str(folder), device="cpu", compute_type="int8")
        except Exception as error:  # the tokenizer raises nothing narrower
            raise UnreadableFileError("speech_model_broken", folder=folder, why=error) from error

    def words(self, window: Sequence[Utterance], hints: Hints) -> list[SpokenWord]:
        """The words spoken in the window, timed from the start of the recording."""
        heard = self._recognise(window, hints)
        words: list[SpokenWord] = []
        for utterance, own in zip(window, _by_utterance(heard, window), strict=True):
            if len(window) > 1 and _was_skipped(utterance, own, heard):
                words += max(own, self.words([utterance], hints), key=_words_probably_right)
            else:
                words += own
        return words

    def _recognise(self, window: Sequence[Utterance], hints: Hints) -> list[SpokenWord]:
        sound = np.concatenate([utterance.samples for utterance in window])
        speech = window[0].pause_before, len(sound) / RATE - window[-1].pause_after
        language = guidance.spoken_language(self._languages(sound), hints)
        plain = self._transcribe(sound, speech, language, None)
        prompt = guidance.prompt(hints, language, plain)
        if prompt is None:
            return plain
        return guidance.respelled(plain, self._transcribe(sound, speech, language, prompt), prompt)

    def _languages(self, sound: Samples) -> dict[str, float]:
        # The same features as `transcribe` makes, so that it finds them already encoded.
        encoded = self._whisper.encode(pad_or_trim(self._whisper.feature_extractor(sound)[:, :-1]))
        if not self._whisper.model.is_multilingual:
            return {"en": 1.0}
        return {token[2:-2]: probability for token, probability in self._whisper.model.detect_language(encoded)[0]}

    def _transcribe(
        self, sound: Samples, speech: tuple[float, float], language: str, prompt: str | None
    ) -> list[SpokenWord]:
        segments, _ = self._whisper.transcribe(
            sound,
            language=language,
            hotwords=prompt,
            word_timestamps=True,  # its probabilities are taken without the prompt, so hints cannot inflate them
            condition_on_previous_text=False,
            temperature=(0.0, 0.4) if prompt is None else 0.0,
            log_prob_threshold=None,  # sampling again does not make unclear speech clear; it only breaks loops
            no_speech_threshold=None,
        )
        words: list[SpokenWord] = []
        for segment in segments:
            if segment.words and not _is_hallucinated(segment, *speech):
                trust = 0.5 if segment.compression_ratio > _LOOPING else 1.0
                words += [
                    SpokenWord(word.word, float(word.start), float(word.end), trust * float(word.probability), language)
                    for word in segment.words
                ]
                words[-1] = replace(words[-1], ends_segment=True)
        return words


class _Whisper(WhisperModel):  # type: ignore[misc]
    """Caches the last encoding, which is most of the work, for language detection and both passes over a window."""

    _last: tuple[Samples, Any] | None = None

    def encode(self, features: Samples) -> Any:
        if self._last is None or not np.array_equal(self._last[0], features):
            self._last = features, super().encode(features)
        return self._last[1]


def _was_skipped(utterance: Utterance, own: Sequence[SpokenWord], all_heard: Sequence[SpokenWord]) -> bool:
    """Whether Whisper skipped or mangled the utterance, as it may when one is in another language than the rest."""
    seconds = utterance.seconds - utterance.pause_before - utterance.pause_after
    if seconds < _WORTH_A_SECOND_TRY_SECONDS:
        return False
    if len(own) < _SLOWEST_WORDS_A_SECOND * seconds:
        return True
    # Where everything is unclear, the fault is the recording's and a second try only costs time.
    return likelihood([word.probability for word in own]) < 0.6 * median(word.probability for word in all_heard)


def _words_probably_right(words: Sequence[SpokenWord]) -> float:
    return sum(word.probability**2 for word in words)


def _is_hallucinated(segment: Any, speech_start: float, speech_end: float) -> bool:
    margin = MARGIN_SECONDS if segment.seek else 0  # a second pass over the last moments hears little but silence
    if segment.words[-1].end < speech_start or segment.words[0].start >= speech_end - margin:
        return True  # a greeting or a farewell read into the quiet around the speech
    if segment.no_speech_prob > 0.6 and segment.avg_logprob < -1:
        return True
    return likelihood([word.probability for word in segment.words]) < _NOISE


def _by_utterance(words: Sequence[SpokenWord], window: Sequence[Utterance]) -> list[list[SpokenWord]]:
    """Assigns words to their utterances, and corrects their times for the pauses left out of the window."""
    offsets = [0.0, *accumulate(utterance.seconds for utterance in window[:-1])]
    shares: list[list[SpokenWord]] = [[] for _ in window]
    for word in words:
        # A word's start stretches back over the pause before it, so its end says where it belongs.
        index = max(0, bisect_right(offsets, max(word.end - 0.1, (word.start + word.end) / 2)) - 1)
        shift = window[index].start - offsets[index]
        # The detector knows better than Whisper where an utterance begins.
        onset = window[index].start + window[index].pause_before
        start = max(word.start + shift, onset) if shares[index] else onset
        shares[index].append(replace(word, start=start, end=word.end + shift))
    return shares
