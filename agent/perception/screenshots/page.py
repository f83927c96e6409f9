"""The lines of text found in a screenshot, with their positions and colours."""

from collections.abc import Iterable
from dataclasses import dataclass

Colour = tuple[int, ...]


@dataclass(frozen=True, slots=True)
class Box:
    left: int
    top: int
    right: int
    bottom: int

    @property
    def width(self) -> int:
        return self.right - self.left

    @property
    def height(self) -> int:
        return self.bottom - self.top

    def level_with(self, other: "Box") -> bool:
        return min(self.bottom, other.bottom) - max(self.top, other.top) > min(self.height, other.height) / 2

    def overlap(self, other: "Box") -> int:
        """The width that both cover, which is negative for the gap between them."""
        return min(self.right, other.right) - max(self.left, other.left)

    def __or__(self, other: "Box") -> "Box":
        left, top = min(self.left, other.left), min(self.top, other.top)
        return Box(left, top, max(self.right, other.right), max(self.bottom, other.bottom))


@dataclass(frozen=True, slots=True)
class Style:
    background: Colour
    foreground: Colour
    stroke: float  # thickness in pixels
    in_bubble: bool
    ends_pale: bool  # as when a bubble's time follows its last word


@dataclass(frozen=True, slots=True)
class TextLine:
    """An unbroken run of text: a line of a paragraph, or of one cell of a table."""

    text: str
    confidence: float
    box: Box
    style: Style


@dataclass(frozen=True, slots=True)
class Page:
    lines: tuple[TextLine, ...]
    illegible: tuple[Box, ...]
    width: int


def differ(one: Colour, other: Colour, by: int) -> bool:
    return max(abs(a - b) for a, b in zip(one, other, strict=True)) > by


def rows_of(lines: Iterable[TextLine]) -> list[list[TextLine]]:
    """Groups lines into rows, top to bottom, and each row left to right."""
    rows: list[list[TextLine]] = []
    for line in sorted(lines, key=lambda line: line.box.top + line.box.bottom):
        if rows and rows[-1][0].box.level_with(line.box):
            rows[-1].append(line)
        else:
            rows.append([line])
    return [sorted(row, key=lambda line: line.box.left) for row in rows]


def confidence_of(lines: Iterable[TextLine]) -> float:
    """A confidence halfway between the lines' average and the worst, since one misread date spoils a todo."""
    weighted = [(line.confidence, len(line.text)) for line in lines]
    average = sum(confidence * length for confidence, length in weighted) / sum(length for _, length in weighted)
    return round((average + min(weighted)[0]) / 2, 2)
