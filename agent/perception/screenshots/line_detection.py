"""Finds lines of text by their edges, which look the same whatever the colours.

Tesseract's own layout analysis thresholds the whole picture once, and so loses light text in a dark bubble.
"""

from dataclasses import astuple
from functools import reduce
from operator import or_

import numpy as np
from numpy.typing import NDArray
from PIL import Image
from scipy import ndimage

from agent.perception.screenshots.page import Box

Mask = NDArray[np.bool_]

_EDGE = 40  # grey levels between neighbouring pixels
_SMALLEST = 6  # pixels of height
_REACH = 0.6  # how far a glyph reaches for its neighbours, in heights
_TALL = 1.9  # times the usual height of a glyph
_MISJUDGED = 1.6  # a line that is this many glyphs high shows that the glyphs are only parts
_TOUCHING = np.ones((3, 3))


def find_lines(picture: Image.Image) -> list[Box]:
    edges = _edges(picture)
    heights = [box.height for box in _boxes(ndimage.label(edges, _TOUCHING)[0]) if box.height >= _SMALLEST]
    if not heights:
        return []
    size = int(np.percentile(heights, 65))
    lines = _lines(picture, edges, size)
    # A large Chinese character has many small parts, which make the text seem half its size.
    if lines and (height := _usual_height(lines)) > _MISJUDGED * size:
        return _lines(picture, edges, round(0.8 * height))
    return lines


def _lines(picture: Image.Image, edges: Mask, size: int) -> list[Box]:
    """The lines of a picture whose glyphs are mostly `size` pixels high."""
    borders = _straight_lines(edges, max(40, 4 * size), axis=0)
    rules = borders | _straight_lines(edges, max(120, 10 * size), axis=1)
    glyphs = _glyphs(edges & ~rules, _strokes(picture, size), size)
    # A tall shape is a letter of a heading when it has tall neighbours, and otherwise an avatar or an icon.
    tall = [box for box in glyphs if box.height > _TALL * size]
    headings = [box for group in _group_neighbours(tall, size, borders) if _is_word(group) for box in group]
    groups = _group_neighbours([box for box in glyphs if box.height <= _TALL * size] + headings, size, borders)
    lines = _joined_pieces([reduce(or_, group) for group in groups], borders)
    return _without_fragments(
        [box for box in lines if box.height >= max(_SMALLEST, size / 2.5) and box.width >= box.height * 0.6], edges
    )


def _usual_height(lines: list[Box]) -> int:
    """The height that most of the text has."""
    return int(np.median(np.repeat([box.height for box in lines], [box.width for box in lines])))


def _joined_pieces(pieces: list[Box], borders: Mask) -> list[Box]:
    """Joins the pieces of a line that a wide comma has separated, and the parts of a lone character."""
    height = _usual_height(pieces) if pieces else 0
    lines: list[Box] = []
    for piece in sorted(pieces, key=lambda box: box.left):
        near = (at for at in reversed(range(len(lines))) if piece.left - lines[at].right < height)
        if (at := next((at for at in near if _continues(lines[at], piece, height, borders)), None)) is None:
            lines.append(piece)
        else:
            lines[at] |= piece
    return sorted(lines, key=lambda box: (box.top, box.left))


def _continues(line: Box, piece: Box, height: int, borders: Mask) -> bool:
    whole = line | piece
    if whole.height > 1.15 * height:
        return False
    if piece.left < line.right:  # one above the other
        return min(line.width, piece.width) < 1.2 * height
    is_even = min(line.height, piece.height) > 0.8 * height and piece.left - line.right < 0.9 * height
    return is_even and not borders[(whole.top + whole.bottom) // 2, line.right : piece.left].any()


def slant(picture: Image.Image) -> float:
    """The degrees to turn a photographed page by, so that its lines lie level."""
    rows, columns = np.nonzero(_edges(picture))
    if not len(rows):
        return 0.0
    step = len(rows) // 30_000 + 1

    def sharpness(degrees: float) -> float:
        heights = rows[::step] - columns[::step] * np.tan(np.radians(degrees))
        return float(np.square(np.bincount((heights - heights.min()).astype(int))).sum())

    best = max((quarter / 4 for quarter in range(-40, 41)), key=sharpness)
    return best if sharpness(best) > 1.15 * sharpness(0) else 0.0


def _edges(picture: Image.Image) -> Mask:
    grey = np.asarray(picture.convert("L"))
    return _above_noise(ndimage.morphological_gradient(grey, size=(2, 2)), grey, parts=3)


def _strokes(picture: Image.Image, size: int) -> Mask:
    """A mask around thin marks, light or dark. An avatar's or a bubble's rim is an edge too, but of something broad."""
    grey, broad = np.asarray(picture.convert("L")), max(5, size * 3 // 4) | 1
    thin = _above_noise(ndimage.grey_closing(grey, broad) - ndimage.grey_opening(grey, broad), grey, parts=2)
    strokes: Mask = ndimage.maximum_filter(thin, 3)
    return strokes


def _above_noise(difference: NDArray[np.uint8], grey: NDArray[np.uint8], parts: int) -> Mask:
    """A mask of the differences that exceed JPEG's ripples, which grow with the contrast of an edge."""
    contrast = ndimage.morphological_gradient(grey, size=(9, 9))
    above: Mask = (difference > _EDGE) & (difference > contrast // parts)
    return above


def _is_word(group: list[Box]) -> bool:
    whole = reduce(or_, group)
    return whole.width > 1.5 * whole.height


def _boxes(labels: NDArray[np.int32]) -> list[Box]:
    return [Box(x.start, y.start, x.stop, y.stop) for y, x in ndimage.find_objects(labels)]


def _straight_lines(edges: Mask, length: int, axis: int) -> Mask:
    """A mask of long straight edges: the rules of a table, the sides of a bubble."""
    cores = ndimage.minimum_filter1d(edges, length | 1, axis=axis, mode="constant")
    runs: Mask = ndimage.maximum_filter1d(cores, length | 1, axis=axis)
    return runs


def _glyphs(edges: Mask, strokes: Mask, size: int) -> list[Box]:
    """The shapes that may be characters: made of strokes, or tall as in a heading. Bubble outlines are left out."""
    labels, count = ndimage.label(edges, _TOUCHING)
    pixels, stroked = (np.bincount(labels[mask], minlength=count + 1)[1:] for mask in (edges, edges & strokes))
    areas = {
        box: area
        for box, area, thin in zip(_boxes(labels), pixels, stroked, strict=True)
        if area > 3 and (thin > 0.6 * area or (box.height > _TALL * size and area > 4 * (box.width + box.height)))
    }
    letters = np.array([astuple(box) for box in areas if box.height > size / 2]).reshape(-1, 4)
    hollow = {box for box, area in areas.items() if area < 0.35 * box.width * box.height}
    return [box for box in areas if not (box in hollow and _is_outline(box, letters, size))]


def _is_outline(box: Box, letters: NDArray[np.int64], size: int) -> bool:
    """Whether the box encloses letters, and is wider than a character such as 国, which has shapes inside too."""
    if box.height <= size or box.width < max(1.3 * box.height, 2 * size):
        return False
    inside = (letters[:, :2] > (box.left, box.top)) & (letters[:, 2:] < (box.right, box.bottom))
    return bool(inside.all(axis=1).any())


def _group_neighbours(glyphs: list[Box], size: int, borders: Mask) -> list[list[Box]]:
    reached = np.zeros_like(borders)
    for box in glyphs:
        is_speck = max(box.width, box.height) < size / 2
        reach, trim = box.width if is_speck else round(_REACH * max(box.height, size)), box.height // 8
        reached[box.top + trim : box.bottom - trim, max(0, box.left - reach) : box.right + reach] = True
    labels, _ = ndimage.label(reached & ~borders)
    groups: dict[int, list[Box]] = {}
    for box in glyphs:
        groups.setdefault(labels[(box.top + box.bottom) // 2, (box.left + box.right) // 2], []).append(box)
    return [group for label, group in groups.items() if label]


def _without_fragments(lines: list[Box], edges: Mask) -> list[Box]:
    """Drops boxes that lie within a taller line, such as the dot of a large i or the hook of an f."""
    heights = np.zeros(edges.shape, np.uint16)
    for box in sorted(lines, key=lambda box: box.height):
        heights[box.top : box.bottom, box.left : box.right] = min(box.height, 1000)
    around = (int(heights[(box.top + box.bottom) // 2, (box.left + box.right) // 2]) for box in lines)
    return [box for box, height in zip(lines, around, strict=True) if height <= max(box.height, box.width)]
