"""Crops each line of text and redraws it as Tesseract reads best: black on white, at a given height."""

from dataclasses import dataclass

import numpy as np
from PIL import Image, ImageOps
from scipy import ndimage

from agent.perception.screenshots.page import Box, Style

_FAINTEST = 30  # grey levels between text and background
_WIDEST = 30_000  # Tesseract counts pixels in 16 bits


@dataclass(frozen=True, slots=True)
class LineCrop:
    box: Box
    style: Style
    image: Image.Image

    def at_height(self, height: int) -> Image.Image:
        scale = min(height / self.box.height, _WIDEST / self.image.width)
        size = max(1, round(self.image.width * scale)), max(1, round(self.image.height * scale))
        return ImageOps.expand(self.image.resize(size, Image.Resampling.LANCZOS), height // 3, fill=255)


def crop_line(picture: Image.Image, box: Box) -> LineCrop | None:
    """Crops the line and measures its style. None without text on an even background, as in most of a photograph."""
    margin = max(1, box.height // 8)
    right, bottom = min(picture.width, box.right + margin), min(picture.height, box.bottom + margin)
    region = picture.crop((max(0, box.left - margin), max(0, box.top - margin), right, bottom))
    colours, grey = np.asarray(region), np.asarray(region.convert("L"), dtype=np.float32)

    rim = np.concatenate([grey[0], grey[-1], grey[:, 0], grey[:, -1]])
    background = np.median(rim)
    darkest, lightest = np.percentile(grey, [1.5, 98.5])
    contrast = darkest - background if background - darkest > lightest - background else lightest - background
    if abs(contrast) < _FAINTEST or np.mean(np.abs(rim - background) < abs(contrast) / 4) < 0.6:
        return None

    ink = np.clip((grey - background) / contrast, 0, 1)
    outline = np.abs(np.diff(ink, axis=0)).sum() + np.abs(np.diff(ink, axis=1)).sum()
    nearby = ndimage.maximum_filter1d(ink.max(axis=0), 2 * box.height)
    style = Style(
        background=tuple(int(value) for value in np.median(colours[ink < 0.2], axis=0)),
        foreground=tuple(int(value) for value in np.median(colours[ink > 0.9], axis=0)),
        stroke=float(2 * ink.sum() / outline),
        in_bubble=_in_bubble(picture, box, margin, float(background)),
        ends_pale=bool(nearby[-1] < 0.75),
    )
    ink /= np.where(nearby < 0.6, np.maximum(nearby, 0.2), 1)  # a pale time or link is darkened to match the words
    return LineCrop(box, style, Image.fromarray((255 - 255 * ink).astype(np.uint8)))


def _in_bubble(picture: Image.Image, box: Box, margin: int, background: float) -> bool:
    """Whether the line's background ends on all four sides, and within a dozen lines above and below."""
    reach, middle = 12 * box.height, (box.top + box.bottom) // 2
    left, right = max(1, box.left - 2 * margin), min(picture.width - 1, box.right + 2 * margin)
    rays = (
        (left - 1, max(0, middle - reach), left, middle),
        (left - 1, middle, left, min(picture.height, middle + reach)),
        (0, middle, left, middle + 1),
        (right, middle, picture.width, middle + 1),
    )
    others = (np.abs(np.asarray(picture.crop(ray).convert("L"), dtype=np.float32) - background) > 10 for ray in rays)
    return all(np.count_nonzero(other) > box.height / 4 for other in others)
