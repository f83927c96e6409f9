"""Converts a PowerPoint file to Markdown: each slide's title, text, tables and speaker's notes."""

from collections.abc import Iterable, Iterator
from typing import IO, Any

import pptx
from pptx.enum.shapes import PP_PLACEHOLDER
from pptx.shapes.group import GroupShape
from pptx.slide import Slide
from pptx.table import Table
from pptx.text.text import TextFrame

from agent.perception.documents.office import limits, markdown
from agent.perception.documents.office.parts import Part

_TITLES = (PP_PLACEHOLDER.TITLE, PP_PLACEHOLDER.CENTER_TITLE, PP_PLACEHOLDER.VERTICAL_TITLE)
_BULLETED = (PP_PLACEHOLDER.BODY, PP_PLACEHOLDER.OBJECT)  # they take their bullets from the slide master
_FOOTERS = (PP_PLACEHOLDER.DATE, PP_PLACEHOLDER.FOOTER, PP_PLACEHOLDER.SLIDE_NUMBER)
_SHOWN_TEXT = "a:br | *[not(a:rPr/@strike != 'noStrike')]/a:t"


def read(file: IO[bytes]) -> list[Part]:
    slides = pptx.Presentation(file).slides
    limits.check_pages(len(slides))
    return [Part("\n".join(_slide(slide))) for slide in slides if slide.element.get("show") not in ("0", "false")]


def _slide(slide: Slide) -> Iterator[str]:
    for shape in _in_reading_order(slide.shapes):
        if getattr(shape, "has_table", False):
            yield markdown.table(_rows(shape.table))
        elif shape.has_text_frame and (role := _role(shape)) not in _FOOTERS:
            text = _text(shape.text_frame, bulleted=role in _BULLETED)
            yield markdown.heading(text) if text and role in _TITLES else f"{text}\n"
    if slide.has_notes_slide and (notes := slide.notes_slide.notes_text_frame):
        yield _text(notes)


def _in_reading_order(shapes: Iterable[Any]) -> Iterator[Any]:
    for shape in sorted(shapes, key=lambda shape: (_role(shape) not in _TITLES, shape.top or 0, shape.left or 0)):
        yield from _in_reading_order(shape.shapes) if isinstance(shape, GroupShape) else [shape]


def _role(shape: Any) -> PP_PLACEHOLDER | None:
    return shape.placeholder_format.type if shape.is_placeholder else None


def _text(frame: TextFrame, *, bulleted: bool = False) -> str:
    lines = []
    for paragraph in frame._txBody.p_lst:  # python-pptx shows neither bullets nor struck-out text
        pieces = ("\n" if piece.tag.endswith("}br") else piece.text or "" for piece in paragraph.xpath(_SHOWN_TEXT))
        if text := "".join(pieces).strip():
            own_bullet = paragraph.xpath("a:pPr/a:buChar | a:pPr/a:buAutoNum")
            is_item = own_bullet or (bulleted and not paragraph.xpath("a:pPr/a:buNone"))
            lines.append(markdown.list_item(text, getattr(paragraph.pPr, "lvl", 0)) if is_item else text)
    return "\n".join(lines)


def _rows(table: Table) -> Iterator[list[str]]:
    """Each row's cells. A cell that is merged downwards is repeated in each of its rows."""
    above: dict[int, str] = {}
    for row in table.rows:
        above = {
            column: above.get(column, "") if cell.is_spanned else _text(cell.text_frame)
            for column, cell in enumerate(row.cells)
            if not cell._tc.hMerge
        }
        yield list(above.values())
