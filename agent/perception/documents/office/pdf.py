"""Converts a PDF file to Markdown, and saves a picture of each page that has no text of its own."""

import unicodedata
from collections import defaultdict
from collections.abc import Iterable, Iterator
from itertools import groupby
from pathlib import Path
from typing import IO, Any

import pdfplumber
import pypdfium2
from pdfplumber.page import Page
from pdfplumber.utils.text import extract_words

from agent.perception.documents.office import limits
from agent.perception.documents.office.parts import Part
from agent.perception.documents.office.pdf_layout import Box, PageText, Span, as_markdown
from config.unreadable import UnreadableFileError

_FEW_CHARACTERS = 80  # a scanner's stamp, or a caption
_SCAN_PIXELS = 2400  # on the longer side, which is about 200 dpi for A4
_THICKEST_RULE = 3  # points
# Some writers, such as Chrome, store a Chinese character as the radical that is drawn the same.
_RADICALS = {code: unicodedata.normalize("NFKC", chr(code)) for code in range(0x2F00, 0x2FD6)} | {
    ord(radical): character
    for radical, character in zip(
        "⺟⺠⻁⻄⻅⻆⻉⻋⻓⻔⻘⻙⻚⻛⻜⻝⻢⻣⻤⻥⻦⻧⻨⻩⻬⻮⻰⻳",
        "母民虎西见角贝车长门青韦页风飞食马骨鬼鱼鸟卤麦黄齐齿龙龟",
        strict=True,
    )
}


def read(file: IO[bytes], folder: Path) -> list[Part]:
    document = _opened(file.read())
    limits.check_pages(len(document))
    file.seek(0)
    with pdfplumber.open(file) as pdf:  # type: ignore[arg-type]
        pages = list(_texts(pdf.pages))
    parts = []
    for is_scan, run in groupby(enumerate(pages), key=lambda page: page[1] is None):
        if is_scan:
            parts += [_scan(document[number], folder / f"{number}.png") for number, _ in run]
        else:
            parts.append(Part(as_markdown([text for _, text in run if text])))
    return parts


def _opened(data: bytes) -> pypdfium2.PdfDocument:
    try:
        return pypdfium2.PdfDocument(data)
    except pypdfium2.PdfiumError as error:
        if error.err_code in (pypdfium2.raw.FPDF_ERR_PASSWORD, pypdfium2.raw.FPDF_ERR_SECURITY):
            raise UnreadableFileError("file_locked") from None
        raise


def _texts(pages: list[Page]) -> Iterator[PageText | None]:
    """Each page's text, or None for one that needs OCR."""
    scans = 0
    for page in pages:
        scans += (is_scan := _is_scan(page))
        if scans > limits.MAX_SCANNED_PAGES:
            raise UnreadableFileError("file_too_many_scans", pages=limits.MAX_SCANNED_PAGES)
        yield None if is_scan else PageText(_words(page), _ruled_tables(page), page.width, page.height)
        page.close()


def _is_scan(page: Page) -> bool:
    """Whether the page's words are a picture, outlines, or in a font that does not say which letters it draws."""
    legible = sum(not char["text"].startswith("(cid:") for char in page.chars)
    if not legible or legible < len(page.chars) / 2:
        return bool(page.chars or page.images or page.curves)
    pictured = sum(image["width"] * image["height"] for image in page.images)
    return legible < _FEW_CHARACTERS and bool(pictured > page.width * page.height / 2)


def _scan(page: pypdfium2.PdfPage, path: Path) -> Part:
    page.render(scale=_SCAN_PIXELS / max(page.get_size())).to_pil().save(path, compress_level=1)
    return Part(scan=str(path))


def _words(page: Page) -> list[Span]:
    """The words in the order in which they were written, without struck-out ones and slanted watermarks."""
    rules = defaultdict(list)
    for edge in page.horizontal_edges:
        rules[round(edge["top"])].append(edge)

    def is_shown(char: dict[str, Any]) -> bool:
        if abs(char["matrix"][1]) > 0.1 * abs(char["matrix"][0]):
            return False
        baseline = char["bottom"] - (char["matrix"][5] - char["y0"])
        middle = range(round(baseline - 0.45 * char["height"]), round(baseline - 0.2 * char["height"]) + 1)
        return not any(rule["x0"] < (char["x0"] + char["x1"]) / 2 < rule["x1"] for y in middle for rule in rules[y])

    shown = _printed_once(filter(is_shown, page.chars))
    return [
        Span(
            word["text"].translate(_RADICALS),
            Box(word["x0"], word["top"], word["x1"], word["bottom"]),
            is_bold="bold" in str(word["chars"][-1]["fontname"]).lower(),
        )
        for word in extract_words(shown, use_text_flow=True, x_tolerance_ratio=0.15, y_tolerance=5, return_chars=True)
        if word["bottom"] > word["top"]
    ]


def _printed_once(chars: Iterable[dict[str, Any]]) -> list[dict[str, Any]]:
    """Drops the second printing that fakes bold type. pdfplumber's `dedupe_chars` is slow on a full page."""
    places: dict[tuple[str, int], list[float]] = defaultdict(list)
    kept = []
    for char in chars:
        text, top = char["text"], round(char["top"])
        if all(
            abs(char["x0"] - left) > 0.3 * char["width"] for y in (top - 1, top, top + 1) for left in places[text, y]
        ):
            places[text, top].append(char["x0"])
            kept.append(char)
    return kept


def _ruled_tables(page: Page) -> list[list[Box]]:
    """Each table's cells. Shading is ignored, since its edges would be taken for rules."""
    unshaded = page.filter(lambda shape: shape.get("stroke") or min(shape["width"], shape["height"]) <= _THICKEST_RULE)
    return [[Box(*cell) for cell in table.cells] for table in unshaded.find_tables() if len(table.columns) > 1]
