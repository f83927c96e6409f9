"""Opens an image file as upright, opaque RGB, within the limits on size."""

from pathlib import Path

import numpy as np
from PIL import Image, ImageOps, ImageStat

from config.unreadable import UnreadableFileError

MAX_PIXELS = 50_000_000

_FORMATS = ("PNG", "JPEG", "WEBP", "GIF", "BMP", "TIFF", "AVIF")
_WIDEST = 2400  # the shorter side; beyond it, pixels add time and no legibility


def open_picture(path: Path, max_bytes: int) -> Image.Image:
    try:
        if path.stat().st_size > max_bytes:
            raise UnreadableFileError("image_too_large", mb=max_bytes // 10**6)
        with Image.open(path, formats=_FORMATS) as image:
            if image.width * image.height > MAX_PIXELS:
                raise UnreadableFileError("image_too_many_pixels", millions=MAX_PIXELS // 10**6)
            picture = _opaque(ImageOps.exif_transpose(image))
    except Image.DecompressionBombError as error:
        raise UnreadableFileError("image_too_many_pixels", millions=MAX_PIXELS // 10**6) from error
    except (OSError, ValueError, SyntaxError, EOFError) as error:
        raise UnreadableFileError("image_damaged") from error
    return ImageOps.scale(picture, _WIDEST / min(picture.size)) if min(picture.size) > _WIDEST else picture


def _opaque(image: Image.Image) -> Image.Image:
    if image.mode.startswith("I"):  # Pillow would clip 16-bit grey to white
        image = Image.fromarray((np.asarray(image) >> 8).astype(np.uint8))
    if not image.has_transparency_data:
        return image.convert("RGB")
    image = image.convert("RGBA")
    shown = ImageStat.Stat(image.convert("L"), image.getchannel("A"))
    canvas = Image.new("RGB", image.size, "black" if shown.count[0] and shown.mean[0] > 128 else "white")
    canvas.paste(image, mask=image)
    return canvas
