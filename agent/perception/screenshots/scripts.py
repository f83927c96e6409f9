"""Tells whether a picture is in Simplified or Traditional Chinese.

Each of Tesseract's models writes whatever it reads in its own script, and the Traditional one is as confident of 发 as
of 發. The Simplified one, however, stumbles over Traditional characters. So only characters that differ are compared.
"""

from collections.abc import Iterator, Sequence

from rapidfuzz.distance import Levenshtein

from agent.language.script import simplified
from agent.perception.screenshots.line_crops import LineCrop
from agent.perception.screenshots.tesseract import OcrWord, Tesseract
from domain.teams import Language

SIMPLIFIED, TRADITIONAL = "chi_sim", "chi_tra"

# In units of confidence. The Simplified model loses about 0.25 on a Traditional character.
_NOISE = 0.07
_TEAM_WEIGHT = 0.1  # decides where a picture has few such characters
_HEIGHTS = (24, 32)


def script_of(sample: Sequence[LineCrop], tesseract: Tesseract, team: Language) -> str:
    """The model for the script that these lines are in."""
    images = [crop.at_height(height) for crop in sample for height in _HEIGHTS]
    readings = zip(tesseract.read(images, SIMPLIFIED), tesseract.read(images, TRADITIONAL), strict=True)
    leaning = sum(loss - _NOISE for pair in readings for loss in _losses(*pair))
    return TRADITIONAL if leaning + (_TEAM_WEIGHT if team == "zh-Hant" else -_TEAM_WEIGHT) > 0 else SIMPLIFIED


def _losses(as_simplified: Sequence[OcrWord], as_traditional: Sequence[OcrWord]) -> Iterator[float]:
    """For each character that was read as a Traditional one, how much less sure the Simplified model is of it."""
    (other, other_confidences), (text, confidences) = _characters(as_simplified), _characters(as_traditional)
    converted = simplified(text)
    agreeing = {
        block.a + at: other_confidences[block.b + at]
        for block in Levenshtein.editops(converted, other).as_matching_blocks()
        for at in range(block.size)
    }
    return (confidences[at] - agreeing.get(at, 0) for at in range(len(text)) if text[at] != converted[at])


def _characters(words: Sequence[OcrWord]) -> tuple[str, list[float]]:
    return "".join(word.text for word in words), [word.confidence for word in words for _ in word.text]
