"""Runs OCR on a picture: straightens it, then reads each line in the language and at the size that suit it."""

from itertools import chain, islice

import numpy as np
from PIL import Image

from agent.perception.screenshots.line_crops import LineCrop, crop_line
from agent.perception.screenshots.line_detection import find_lines, slant
from agent.perception.screenshots.page import Colour, Page, TextLine
from agent.perception.screenshots.scripts import TRADITIONAL, script_of
from agent.perception.screenshots.tesseract import Tesseract
from agent.perception.screenshots.voting import LineReading
from domain.teams import Language

_SAMPLE = 4  # lines that decide on a rotation or a script
_ROTATIONS = (Image.Transpose.ROTATE_90, Image.Transpose.ROTATE_270, Image.Transpose.ROTATE_180)


def read_page(picture: Image.Image, tesseract: Tesseract, language: Language) -> Page:
    picture, crops = _straightened(picture)
    readings = _read(crops, tesseract, language)
    if (legibility := _legibility(readings)) < 0.6:
        rotated = _best_rotation(picture, tesseract, to_beat=legibility + 0.2)
        if rotated is not None:
            picture, crops = rotated
            readings = _read(crops, tesseract, language)
    lines = [
        TextLine(reading.text, reading.confidence, reading.crop.box, reading.crop.style)
        for reading in readings
        if reading.is_legible
    ]
    illegible = tuple(reading.crop.box for reading in readings if not reading.is_legible)
    return Page(tuple(lines) if _has_real_text(lines) else (), illegible, picture.width)


def _straightened(picture: Image.Image) -> tuple[Image.Image, list[LineCrop]]:
    if degrees := slant(picture):
        picture = picture.rotate(degrees, Image.Resampling.BICUBIC, expand=True, fillcolor=_background_colour(picture))
    return picture, [crop for box in find_lines(picture) if (crop := crop_line(picture, box))]


def _best_rotation(
    picture: Image.Image, tesseract: Tesseract, to_beat: float
) -> tuple[Image.Image, list[LineCrop]] | None:
    """The picture rotated by a quarter or a half, if its longest lines read clearly better that way."""
    rotations = [_straightened(picture.transpose(rotation)) for rotation in _ROTATIONS]
    samples = [_longest([LineReading(crop) for crop in crops]) for _, crops in rotations]
    readings = list(chain(*samples))
    for languages in ("eng", TRADITIONAL):  # which reads both scripts
        readings = _reread(readings, tesseract, languages, 32)
    results = iter(readings)
    scores = [_legibility(list(islice(results, len(sample)))) for sample in samples]
    return rotations[scores.index(max(scores))] if max(scores) > to_beat else None


def _read(crops: list[LineCrop], tesseract: Tesseract, language: Language) -> list[LineReading]:
    """Reads each line in English, then those in doubt in the picture's Chinese script and at other sizes."""
    readings = _reread([LineReading(crop) for crop in crops], tesseract, "eng", 32)
    sample = _longest([reading for reading in readings if reading.confidence < 0.75])
    script = script_of([reading.crop for reading in sample], tesseract, language)
    readings = _reread(readings, tesseract, "eng", 24)
    readings = _reread(readings, tesseract, script, 24, 40)
    return _reread(readings, tesseract, f"{script}+eng", 32)


def _reread(readings: list[LineReading], tesseract: Tesseract, languages: str, *heights: int) -> list[LineReading]:
    crops = [reading.crop.at_height(height) for reading in readings if not reading.is_sure for height in heights]
    attempts = iter(tesseract.read(crops, languages))
    return [reading if reading.is_sure else reading.with_more(islice(attempts, len(heights))) for reading in readings]


def _legibility(readings: list[LineReading]) -> float:
    sample = _longest(readings)
    worded = [reading for reading in sample if reading.is_legible and len(reading.text) > 3]
    return sum(reading.confidence for reading in worded) / max(len(sample), 1)


def _longest(readings: list[LineReading]) -> list[LineReading]:
    return sorted(readings, key=lambda reading: -reading.crop.box.width)[:_SAMPLE]


def _has_real_text(lines: list[TextLine]) -> bool:
    return any(line.confidence >= 0.7 and sum(map(str.isalpha, line.text)) >= 4 for line in lines)


def _background_colour(picture: Image.Image) -> Colour:
    """The commonest colour."""
    sample = np.asarray(picture.resize((64, 64), Image.Resampling.NEAREST)).reshape(-1, 3)
    colours, counts = np.unique(sample, axis=0, return_counts=True)
    return tuple(int(value) for value in colours[counts.argmax()])
