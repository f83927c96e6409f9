"""Rebuilds paragraphs, lists and tables from the positions of a PDF file's words."""

import re
from collections import Counter, defaultdict
from collections.abc import Container, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import groupby, pairwise, takewhile
from typing import NamedTuple

from agent.language.script import has_han
from agent.perception.documents.office import markdown
from agent.perception.documents.prose import BULLET, join_wrapped
from agent.perception.documents.task_tables import columns_of

_TICKED = re.compile("^[\uf0fe\uf0fd]")  # Wingdings
_BULLET = re.compile("^([•●○◦■▪➢►\ue000-\uf8ff] ?|o )")  # Word's bullets are in the range for private use
_LABEL = re.compile(r"[A-Z][\w .'-]{0,30}: |\w{1,4}：")
_PAGE_NUMBER = re.compile(r"(?i)\W*+(page|第)? ?\d++ ?(页|頁)?\W*+((of|共)? ?\d++ ?(页|頁)?)?")
_MARGIN = 0.08  # of a page's height
_MOST_COLUMNS = 30


class Box(NamedTuple):
    left: float
    top: float
    right: float
    bottom: float

    @property
    def height(self) -> float:
        return self.bottom - self.top

    def holds(self, other: "Box") -> bool:
        return self.left <= (other.left + other.right) / 2 < self.right and self.is_level_with(other)

    def is_level_with(self, other: "Box") -> bool:
        return self.top <= (other.top + other.bottom) / 2 < self.bottom

    def overlap(self, other: "Box") -> float:
        """The width that both cover, which is negative for the gap between them."""
        return min(self.right, other.right) - max(self.left, other.left)


@dataclass(frozen=True, slots=True)
class Span:
    """A word, or the words of one line up to a wide gap."""

    text: str
    box: Box
    is_bold: bool = False
    room: float = 0.0  # between its end and the right margin


@dataclass(frozen=True, slots=True)
class PageText:
    words: list[Span]
    tables: list[list[Box]]  # the cells of each table that has rules
    width: float
    height: float


Row = list[str]


def as_markdown(pages: Sequence[PageText]) -> str:
    """The pages as one text, so that a list or a table may run on over a page break."""
    blocks = _without_page_margins(pages)
    sizes = Counter(round(word.box.height) for page in pages for word in page.words for _ in word.text)
    body_size = max(sizes, key=sizes.__getitem__, default=0)
    pieces = []
    for is_row, run in groupby(blocks, key=lambda block: isinstance(block, list)):
        if is_row:
            pieces.append(markdown.table(row for row in run if isinstance(row, list)))
        else:
            pieces += _prose_and_unruled_tables([span for span in run if isinstance(span, Span)], body_size)
    return "\n".join(pieces)


def _without_page_margins(pages: Sequence[PageText]) -> list[Span | Row]:
    """All pages' blocks, without page numbers and the headers and footers that are repeated."""
    placed = [(block, _margin_text(block, page)) for page in pages for block in _blocks(page)]
    counts = Counter(text for _, text in placed)
    return [block for block, text in placed if not text or (counts[text] == 1 and not _PAGE_NUMBER.fullmatch(text))]


def _margin_text(block: Span | Row, page: PageText) -> str:
    if isinstance(block, list) or _MARGIN < (block.box.top + block.box.bottom) / 2 / page.height < 1 - _MARGIN:
        return ""
    return re.sub(r"\d+", "0", block.text)


def _blocks(page: PageText) -> Iterator[Span | Row]:
    """A page's spans, and the rows of each ruled table where its first word stands."""
    cells = {cell: number for number, table in enumerate(page.tables) for cell in table}
    placed = [(word, next((cell for cell in cells if cell.holds(word.box)), None)) for word in page.words]
    contents = defaultdict(list)
    for word, cell in placed:
        contents[cell].append(word)
    left = min((word.box.left for word in page.words), default=0)
    margin = max([page.width - left, *(word.box.right for word in contents[None])])
    lines = pairwise(_spans(contents[None], margin))
    columns = {round(span.box.left) for before, span in lines if span.box.is_level_with(before.box)}
    unwritten = dict(enumerate(page.tables))
    for cell, run in groupby(placed, key=lambda pair: pair[1]):
        if cell is None:
            yield from _spans((word for word, _ in run), margin, columns)
        elif table := unwritten.pop(cells[cell], None):
            texts = {box: "\n".join(_paragraphs(_spans(contents[box], box.right - 5))) for box in table}
            for top in sorted({box.top for box in table}):  # a cell that is merged downwards is in each of its rows
                yield [texts[box] for box in sorted(table) if box.top <= top < box.bottom]


def _spans(words: Iterable[Span], margin: float, columns: Container[int] = ()) -> list[Span]:
    """Joins each line's words, up to a wide gap. A number that is set flush right may also touch the next column."""
    spans: list[Span] = []
    for word in words:
        if (
            spans
            and _runs_on(spans[-1], word)
            and not (spans[-1].text[-1].isdigit() and round(word.box.left) in columns)
        ):
            spans[-1] = _joined(spans[-1], word)
        else:
            spans.append(word)
    return [
        replace(span, text=_BULLET.sub("- ", _TICKED.sub("☑", span.text)), room=margin - span.box.right)
        for span in spans
    ]


def _runs_on(span: Span, word: Span) -> bool:
    is_marker = _BULLET.fullmatch(f"{span.text} ") or BULLET.fullmatch(f"{span.text} ")
    gap = (word.box.left - span.box.right) / word.box.height
    return word.box.is_level_with(span.box) and -0.5 < gap < (4 if is_marker else 0.8)


def _joined(span: Span, word: Span) -> Span:
    """The span with the word added. A narrow gap beside a Chinese character is typesetting, and not a space."""
    is_tight = has_han(span.text[-1] + word.text[0]) and word.box.left - span.box.right < 0.3 * word.box.height
    text = span.text + ("" if is_tight else " ") + word.text
    return Span(text, word.box._replace(left=span.box.left), span.is_bold and word.is_bold)


def _paragraphs(spans: Sequence[Span], body_size: float | None = None) -> Iterator[str]:
    """Joins wrapped lines. Headings are told from the body by their size, if that is given."""
    paragraphs: list[list[Span]] = []
    for span in spans:
        if paragraphs and _continues(paragraphs[-1][-1], span):
            paragraphs[-1].append(span)
        else:
            paragraphs.append([span])
    above = None
    for first, *rest in paragraphs:
        text, last = first.text, first
        for span in rest:
            text = f"{text} {span.text}" if span.box.is_level_with(last.box) else join_wrapped(text, span.text)
            last = span
        if body_size and first.box.height > 1.15 * body_size and not BULLET.match(text):
            yield markdown.heading(text)
        else:
            starts_section = above and body_size and (first.is_bold or _gap(above, first) > 1.6)
            yield f"\n{text}" if starts_section else text
        above = last


def _continues(above: Span, span: Span) -> bool:
    """Whether the span goes on in the same line, or its first word would not have fitted in the line above."""
    if BULLET.match(span.text):
        return False
    if span.box.is_level_with(above.box):
        return span.box.left > above.box.left
    if not -0.5 < _gap(above, span) < 1.3 or abs(above.box.height - span.box.height) > 1.5 or _LABEL.match(span.text):
        return False
    first_word = 2 if has_han(span.text[0]) else len(span.text.split()[0]) + 3
    return above.room < first_word * (span.box.right - span.box.left) / len(span.text)


def _gap(above: Span, span: Span) -> float:
    """The space between two lines, in lines."""
    return (span.box.top - above.box.bottom) / span.box.height


def _prose_and_unruled_tables(spans: list[Span], body_size: float) -> Iterator[str]:
    """Finds a task table that has no rules by its header, whose headings stand apart on one line."""
    start = at = 0
    while at < len(spans):
        header = _line_at(spans, at)
        at += len(header)
        if len(header) > 1 and columns_of(headings := [span.text for span in header]):
            yield from _paragraphs(spans[start : at - len(header)], body_size)
            records = _records(header, spans[at:])
            cells = ([[span.text for span in record.get(n, ())] for n in range(len(header))] for record in records)
            yield markdown.table([headings, *(["\n".join(cell) for cell in row] for row in cells)])
            start = at = at + sum(len(cell) for record in records for cell in record.values())
    yield from _paragraphs(spans[start:], body_size)


def _line_at(spans: list[Span], at: int) -> list[Span]:
    first, *rest = spans[at : at + _MOST_COLUMNS]
    return [first, *takewhile(lambda span: span.box.is_level_with(first.box), rest)]


def _records(header: list[Span], spans: list[Span]) -> list[dict[int, list[Span]]]:
    """The rows under a header, each with its spans by column. They were written cell by cell, from left to right."""
    records: list[dict[int, list[Span]]] = []
    above, column_above = header[-1], len(header)
    for span in spans:
        overlaps = [span.box.overlap(heading.box) for heading in header]
        column = overlaps.index(max(overlaps))
        if column < column_above or (column == column_above and not -0.5 < _gap(above, span) < 0.6):
            if len(records) > 1 and len(records[-1]) == len(records[-2]) == 1:  # one alone is a section's title
                break
            records.append({})
        if sum(overlap > 0 for overlap in overlaps) > 1:
            break
        records[-1].setdefault(column, []).append(span)
        above, column_above = span, column
    while records and len(records[-1]) < 2:
        records.pop()
    return records
