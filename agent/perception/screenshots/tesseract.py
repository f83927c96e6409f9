"""Runs Tesseract on many lines at once, within one time limit for the whole picture."""

import os
import tempfile
import time
from collections import ChainMap
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import pytesseract
from PIL import Image

from config.unreadable import UnreadableFileError

_ONE_LINE_A_PAGE = "--psm 7 --dpi 300 -c tessedit_do_invert=0"


@dataclass(frozen=True, slots=True)
class OcrWord:
    text: str
    confidence: float


class Tesseract:
    def __init__(self, seconds: float) -> None:
        self._seconds, self._deadline = seconds, time.monotonic() + seconds
        # Threads only slow Tesseract down. In our own environment the limit would slow speech recognition too.
        pytesseract.pytesseract.environ = ChainMap({"OMP_THREAD_LIMIT": "1"}, os.environ)

    def read(self, images: Sequence[Image.Image], languages: str) -> list[list[OcrWord]]:
        if not images:
            return []
        with tempfile.TemporaryDirectory(prefix="weekloop-") as folder:
            pages = Path(folder, "lines.tiff")
            images[0].save(pages, save_all=True, append_images=images[1:])
            table = self._run(pages, languages)
        lines: list[list[OcrWord]] = [[] for _ in images]
        for row in table.split("\n")[1:]:
            cells = row.split("\t")
            if len(cells) == 12 and cells[11].strip():
                lines[int(cells[1]) - 1].append(OcrWord(cells[11].strip(), float(cells[10]) / 100))
        return lines

    def _run(self, pages: Path, languages: str) -> str:
        left = max(self._deadline - time.monotonic(), 0.001)  # to pytesseract, zero means no limit
        try:
            return str(pytesseract.image_to_data(str(pages), languages, _ONE_LINE_A_PAGE, timeout=left))
        except (pytesseract.TesseractError, OSError) as error:
            raise UnreadableFileError("tesseract_failed", why=error) from error
        except RuntimeError as error:  # pytesseract has ended the process
            raise UnreadableFileError("image_too_slow", seconds=self._seconds) from error
