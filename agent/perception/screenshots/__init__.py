"""Reads screenshots with Tesseract. The imaging libraries are loaded with the first image."""

from pathlib import Path

from agent.perception.screenshots.installation import problem
from domain.media import Hints, Passage

__all__ = ["MAX_BYTES", "MAX_SECONDS", "problem", "read_screenshot"]

MAX_BYTES = 20_000_000
MAX_SECONDS = 120.0


def read_screenshot(path: Path, hints: Hints, *, seconds: float = MAX_SECONDS) -> list[Passage]:
    from agent.perception.screenshots.layout import passages_of
    from agent.perception.screenshots.ocr import read_page
    from agent.perception.screenshots.pictures import open_picture
    from agent.perception.screenshots.tesseract import Tesseract

    tesseract = Tesseract(seconds)
    picture = open_picture(path, MAX_BYTES)
    if missing := problem(seconds):
        raise missing
    return passages_of(read_page(picture, tesseract, hints.language), hints)
