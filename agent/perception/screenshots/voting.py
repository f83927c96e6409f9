"""Picks the best of several OCR attempts at one line.

Tesseract is often confident of a wrong character, but seldom makes the same mistake at two sizes.
"""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property

from agent.language.script import has_han
from agent.perception.screenshots.line_crops import LineCrop
from agent.perception.screenshots.spelling import correct_words
from agent.perception.screenshots.tesseract import OcrWord

_SURE = 0.88
_NOISE = 0.55
_VOTE = 0.06  # what an agreeing attempt is worth beside confidence
_DISPUTED = 0.72  # under the 0.75 at which a change needs a decision


@dataclass(frozen=True, slots=True)
class _Attempt:
    text: str
    letters: str
    confidence: float
    weakest: float

    @classmethod
    def of(cls, words: Sequence[OcrWord]) -> "_Attempt":
        text, length = correct_words([word.text for word in words]), sum(len(word.text) for word in words)
        confidence = sum(word.confidence * len(word.text) for word in words) / max(length, 1)
        weakest = min((word.confidence for word in words), default=0.0)
        return cls(text, "".join(filter(str.isalnum, text)), confidence, weakest)


@dataclass(frozen=True)
class LineReading:
    crop: LineCrop
    attempts: tuple[_Attempt, ...] = (_Attempt("", "", 0.0, 0.0),)

    def with_more(self, attempts: Iterable[Sequence[OcrWord]]) -> "LineReading":
        return LineReading(self.crop, (*self.attempts, *map(_Attempt.of, attempts)))

    @property
    def text(self) -> str:
        return self._best.text

    @property
    def confidence(self) -> float:
        best = self._best
        rivals = [other for other in self.attempts if self._score(other) > self._score(best) - 0.1]
        is_disputed = self._votes(best) == 1 and len(rivals) > 1
        return min(best.confidence, _DISPUTED) if is_disputed else best.confidence

    @property
    def is_sure(self) -> bool:
        return self.confidence >= _SURE and self._best.weakest > 0.6 and len(self._best.letters) > 3

    @property
    def is_legible(self) -> bool:
        """Whether the line is real text. Specks and textures are read as a few characters, often confidently."""
        letters = sum(2 if has_han(letter) else 1 for letter in self._best.letters)
        dense = letters >= 0.6 * self.crop.box.width / self.crop.box.height
        return letters > 0 and dense and self._best.confidence >= (_NOISE if letters > 3 else 0.75)

    @cached_property
    def _best(self) -> _Attempt:
        return max(self.attempts, key=self._score)

    def _score(self, attempt: _Attempt) -> float:
        """Confidence plus votes, and a bonus for Chinese: English takes 王芳 for "EF", but seldom the reverse."""
        is_chinese = sum(map(has_han, attempt.letters)) > len(attempt.letters) / 2
        return attempt.confidence + _VOTE * (min(self._votes(attempt), 3) + 3 * is_chinese)

    def _votes(self, attempt: _Attempt) -> int:
        return sum(other.letters == attempt.letters for other in self.attempts) if attempt.letters else 0
