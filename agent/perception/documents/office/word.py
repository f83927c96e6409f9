"""Converts a Word file to Markdown, as it reads with its tracked changes accepted."""

from collections.abc import Iterator
from functools import cache
from typing import IO, Any

import docx
from docx.document import Document
from docx.enum.style import WD_STYLE_TYPE
from docx.oxml.ns import qn

from agent.perception.documents.office import markdown
from agent.perception.documents.office.parts import Part

Element = Any  # python-docx's paragraphs leave out insertions, content controls and text boxes, so its XML is walked

_FALLBACK = "{http://schemas.openxmlformats.org/markup-compatibility/2006}Fallback"  # a second copy of a text box
_LEFT_OUT = {qn("w:del"), qn("w:moveFrom"), _FALLBACK}
_CHECKBOXES = {"F0FE": "☑", "F0FD": "☒", "F052": "☑", "0052": "☑", "00FE": "☑", "F0A8": "☐", "F06F": "☐"}  # Wingdings


def read(file: IO[bytes]) -> list[Part]:
    document = docx.Document(file)
    return [Part(_text(document, document.element.body))]


def _text(document: Document, container: Element) -> str:
    blocks = []
    for block in _within(container, "w:p", "w:tbl"):
        if block.tag == qn("w:tbl"):
            blocks.append(markdown.table(_rows(document, block)))
        else:
            blocks += _paragraph(document, block)
            blocks += (f"\n{_text(document, box)}\n" for box in _within(block, "w:txbxContent"))
    return "\n".join(blocks)


def _within(element: Element, *tags: str) -> Iterator[Element]:
    """The outermost descendants with these tags, apart from deleted ones."""
    for child in element:
        if child.tag in map(qn, tags):
            yield child
        elif child.tag not in _LEFT_OUT:
            yield from _within(child, *tags)


def _paragraph(document: Document, paragraph: Element) -> Iterator[str]:
    runs = list(_within(paragraph, "w:r"))
    shown = [run for run in runs if not _is_set(run, "strike", "dstrike", "vanish")]
    text = "".join(map(_run_text, shown)).strip()
    style, numbering = _style(document.part, paragraph.style)
    numbering = _numbering(paragraph) or numbering
    if not text or style.startswith("toc"):
        if not runs and paragraph.find(qn("w:del")) is None:  # an empty line, and not one whose words are left out
            yield ""
    elif style.startswith(("heading", "title")):
        yield markdown.heading(text)
    elif numbering and numbering[0]:
        yield markdown.list_item(text, numbering[1])
    elif "\n" in text:
        yield f"\n{text}\n"
    else:  # a line in bold serves as a heading
        yield f"\n{text}" if all(_is_set(run, "b") for run in shown if run.text.strip()) else text


def _run_text(run: Element) -> str:
    symbol = run.find(qn("w:sym"))
    return str(run.text) if symbol is None else _CHECKBOXES.get(symbol.get(qn("w:char"), "").upper(), "") + run.text


def _is_set(run: Element, *properties: str) -> bool:
    return any(getattr(getattr(run.rPr, name, None), "val", False) for name in properties)


@cache
def _style(part: Any, style_id: str | None) -> tuple[str, tuple[int, int] | None]:
    """A paragraph style's name in lower case, and the list that it puts a paragraph in."""
    style = part.get_style(style_id, WD_STYLE_TYPE.PARAGRAPH)
    return ("", None) if style is None else ((style.name or "").lower(), _numbering(style.element))


def _numbering(element: Element) -> tuple[int, int] | None:
    """The number of a paragraph's or a style's list, which is 0 for none, and its level in that list."""
    numbers, levels = (element.xpath(f"w:pPr/w:numPr/w:{name}/@w:val") for name in ("numId", "ilvl"))
    return (int(numbers[0]), min(int(levels[0]), 8) if levels else 0) if numbers else None


def _rows(document: Document, table: Element) -> Iterator[list[str]]:
    """Each row's cells. A cell that is merged downwards is repeated in each of its rows."""
    above: dict[int, str] = {}
    for row in _within(table, "w:tr"):
        if row.xpath("w:trPr/w:del"):
            continue
        cells, column = {}, row.grid_before
        for cell in _within(row, "w:tc"):
            cells[column] = above.get(column, "") if cell.vMerge == "continue" else _text(document, cell).strip("\n")
            column += cell.grid_span
        if above := cells:
            yield list(cells.values())
