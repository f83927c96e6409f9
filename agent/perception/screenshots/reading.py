"""Reads every line in the language and at the size that suit it, with the picture the right way up."""

from itertools import chain, islice

import numpy as np
from PIL import Image

from agent.perception.screenshots.finding import find_lines, slant
from agent.perception.screenshots.page import Colour, Page, TextLine
from agent.perception.screenshots.strips import Strip, cut_strip
from agent.perception.screenshots.tesseract import Tesseract
from agent.perception.screenshots.voting import LineAttempt
from domain.teams import Language

_SAMPLE = 4  # lines that decide on a turn or a script
_TURNS = (Image.Transpose.ROTATE_90, Image.Transpose.ROTATE_270, Image.Transpose.ROTATE_180)


def read_page(picture: Image.Image, tesseract: Tesseract, language: Language) -> Page:
    scripts = ("chi_tra", "chi_sim") if language == "zh-Hant" else ("chi_sim", "chi_tra")
    picture, strips = _levelled(picture)
    readings = _read(strips, tesseract, scripts)
    if (legibility := _legibility(readings)) < 0.6:
        turned = _turned(picture, tesseract, scripts[0], to_beat=legibility + 0.2)
        if turned is not None:
            picture, strips = turned
            readings = _read(strips, tesseract, scripts)
    lines = [
        TextLine(reading.text, reading.confidence, reading.strip.box, reading.strip.style)
        for reading in readings
        if reading.is_legible
    ]
    illegible = tuple(reading.strip.box for reading in readings if not reading.is_legible)
    return Page(tuple(lines) if _says_something(lines) else (), illegible, picture.width)


def _levelled(picture: Image.Image) -> tuple[Image.Image, list[Strip]]:
    if degrees := slant(picture):
        picture = picture.rotate(degrees, Image.Resampling.BICUBIC, expand=True, fillcolor=_paper(picture))
    return picture, [strip for box in find_lines(picture) if (strip := cut_strip(picture, box))]


def _turned(
    picture: Image.Image, tesseract: Tesseract, script: str, to_beat: float
) -> tuple[Image.Image, list[Strip]] | None:
    """The picture on its side or its head, if its longest lines read clearly better that way."""
    turns = [_levelled(picture.transpose(turn)) for turn in _TURNS]
    samples = [_longest([LineAttempt(strip) for strip in strips]) for _, strips in turns]
    readings = list(chain(*samples))
    for languages in ("eng", script):
        readings = _again(readings, tesseract, languages, 32)
    results = iter(readings)
    scores = [_legibility(list(islice(results, len(sample)))) for sample in samples]
    return turns[scores.index(max(scores))] if max(scores) > to_beat else None


def _read(strips: list[Strip], tesseract: Tesseract, scripts: tuple[str, str]) -> list[LineAttempt]:
    """Lines that English leaves in doubt are read in the picture's own script, and at other sizes."""
    readings = _again([LineAttempt(strip) for strip in strips], tesseract, "eng", 32)
    sample = _longest([reading for reading in readings if reading.confidence < 0.75])

    def fit(script: str) -> float:
        # Either model reads much of the other script and writes it as its own, so the team's has a head start.
        head_start = 1.04 if script == scripts[0] else 1
        return head_start * sum(reading.confidence for reading in _again(sample, tesseract, script, 32))

    script = max(scripts, key=fit)
    readings = _again(readings, tesseract, "eng", 24)
    readings = _again(readings, tesseract, script, 24, 40)
    return _again(readings, tesseract, f"{script}+eng", 32)


def _again(readings: list[LineAttempt], tesseract: Tesseract, languages: str, *heights: int) -> list[LineAttempt]:
    strips = [reading.strip.at_height(height) for reading in readings if not reading.is_sure for height in heights]
    attempts = iter(tesseract.read(strips, languages))
    return [reading if reading.is_sure else reading.with_more(islice(attempts, len(heights))) for reading in readings]


def _legibility(readings: list[LineAttempt]) -> float:
    sample = _longest(readings)
    worded = [reading for reading in sample if reading.is_legible and len(reading.text) > 3]
    return sum(reading.confidence for reading in worded) / max(len(sample), 1)


def _longest(readings: list[LineAttempt]) -> list[LineAttempt]:
    return sorted(readings, key=lambda reading: -reading.strip.box.width)[:_SAMPLE]


def _says_something(lines: list[TextLine]) -> bool:
    return any(line.confidence >= 0.7 and sum(map(str.isalpha, line.text)) >= 4 for line in lines)


def _paper(picture: Image.Image) -> Colour:
    """The commonest colour."""
    sample = np.asarray(picture.resize((64, 64), Image.Resampling.NEAREST)).reshape(-1, 3)
    colours, counts = np.unique(sample, axis=0, return_counts=True)
    return tuple(int(value) for value in colours[counts.argmax()])
