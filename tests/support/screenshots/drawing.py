"""Draws screenshots of invented chats, notes and tables.

python -m tests.support.screenshots.drawing    draws the demo's two pictures again
"""

import re
from dataclasses import dataclass
from functools import cache

from PIL import Image, ImageDraw, ImageFont

from tests.support.paths import ROOT

FONTS = {  # regular and bold; Pillow searches the system's font folders for them
    "dejavu": ("DejaVuSans.ttf", "DejaVuSans-Bold.ttf"),
    "noto": ("NotoSansCJK-Regular.ttc", "NotoSansCJK-Bold.ttc"),
}
NOTO_FACES = {"zh-Hans": 2, "zh-Hant": 3}


@dataclass(frozen=True)
class Theme:
    page: str
    text: str
    names: tuple[str, ...]
    faint: str
    bubble: str | None = None  # without one, messages run down the page under bold names and times
    own_bubble: str = "#2b5278"
    own_text: str = "#ffffff"
    name_above_bubble: bool = False


THEMES = {
    "night bubbles": Theme("#0e1621", "#f5f5f5", ("#65aadd", "#ee7aae", "#7bc862", "#faa774"), "#8696a5", "#212f3f"),
    "day bubbles": Theme("#a9c99a", "#111111", ("#2f7fc1", "#c03d33", "#3f8f2d"), "#8a939b", "#ffffff", "#3478f6"),
    "night cards": Theme("#111111", "#d5d5d5", ("#909090",), "#7a7a7a", "#2c2c2c", "#3eb575", "#0a1a10", True),
    "day cards": Theme("#ededed", "#181818", ("#777777",), "#999999", "#ffffff", "#95ec69", "#101a0b", True),
    "night feed": Theme("#1a1d21", "#d1d2d3", ("#f8f8f8",), "#9a9b9e"),
    "day feed": Theme("#ffffff", "#1d1c1d", ("#1d1c1d",), "#616061"),
}


@dataclass(frozen=True)
class Type:
    size: int = 22
    family: str = "noto"
    language: str = "zh-Hans"
    measure: int | None = None  # the longest line of a message, in ems

    def font(self, scale=1.0, bold=False):
        face = NOTO_FACES.get(self.language, 2) if self.family == "noto" else 0
        return _font(FONTS[self.family][bold], round(self.size * scale), face)


PLAIN = Type()


def draw_chat(messages, theme="night bubbles", type=PLAIN, title=None, stamps=True):
    """`messages` are (name, text) pairs. A name of None is the phone's owner, and a repeated name is shown once."""
    colours, em = THEMES[theme], type.size
    image = Image.new("RGB", (30 * em, em * (8 + sum(6 + len(text) // 6 for _, text in messages))), colours.page)
    pen, y, previous = ImageDraw.Draw(image), em, None
    if title:
        pen.rectangle((0, 0, image.width, 3.4 * em), colours.bubble or colours.page)
        pen.text((3 * em, 0.3 * em), title, colours.text, type.font(bold=True))
        pen.text((3 * em, 1.8 * em), "4 members" if title.isascii() else "4 位成员", colours.faint, type.font(0.8))
        y += 3.4 * em
    for number, (name, text) in enumerate(messages):
        stamp = f"10:{12 + 3 * number % 48}" if stamps else ""
        shown = name if name != previous else None
        if shown:
            pen.ellipse((0.5 * em, y, 2.7 * em, y + 2.2 * em), _colour_of(name, ("#e17076", "#6ec9cb", "#a695e7")))
        draw = _bubble if colours.bubble else _feed_entry
        y, previous = draw(pen, y, colours, type, shown, text, stamp, own=name is None), name
    return image.crop((0, 0, image.width, round(y + em)))


def draw_page(text, type=PLAIN, paper="white", ink="black"):
    lines = [part for line in text.split("\n") for part in wrap(line, type.font(), 26 * type.size)]
    image = Image.new("RGBA", (28 * type.size, round(type.size * (1.4 * len(lines) + 2))), paper)
    _write(ImageDraw.Draw(image), type.size, type.size, lines, ink, type)
    return image


def draw_table(rows, type=PLAIN, ruled=True):
    em = type.size
    cells = [[wrap(cell, type.font(), 14 * em) for cell in row] for row in rows]
    columns = zip(*cells, strict=True)
    widths = [1.6 * em + max(type.font().getlength(line) for cell in column for line in cell) for column in columns]
    heights = [em * (1.4 * max(map(len, row)) + 0.8) for row in cells]
    image = Image.new("RGB", (round(sum(widths) + 2 * em), round(sum(heights) + 2 * em)), "white")
    pen, y = ImageDraw.Draw(image), em
    for row, height in zip(cells, heights, strict=True):
        x, is_header = em, row is cells[0]
        for cell, width in zip(row, widths, strict=True):
            pen.rectangle((x, y, x + width, y + height), "#1f4e79" if is_header else None, "#888888", int(ruled))
            _write(pen, x + 0.4 * em, y + 0.4 * em, cell, "white" if is_header else "black", type)
            x += width
        y += height
    return image


def wrap(text, font, width):
    lines = [""]
    for word in re.findall(r"[!-~]+ *|.[，。？！]?", text):
        if font.getlength(lines[-1] + word.rstrip()) > width:
            lines.append("")
        lines[-1] += word
    return [line.rstrip() for line in lines]


def _bubble(pen, y, colours, type, name, text, stamp, own):
    em, lines = type.size, wrap(text, type.font(), (type.measure or 19) * type.size)
    if name and colours.name_above_bubble:
        pen.text((3.5 * em, y - 0.2 * em), name, colours.names[0], type.font(0.85))
        y, name = y + 1.4 * em, None
    stamp = "" if colours.name_above_bubble else stamp
    width = max(*map(type.font().getlength, lines), type.font(bold=True).getlength(name or "")) + 1.4 * em
    width += 3.4 * em if stamp else 0
    height = em * (1.4 * (len(lines) + bool(name)) + 1)
    x = 29.3 * em - width if own else 3.4 * em
    pen.rounded_rectangle((x, y, x + width, y + height), 0.6 * em, colours.own_bubble if own else colours.bubble)
    if name:
        pen.text((x + 0.7 * em, y + 0.4 * em), name, _colour_of(name, colours.names), type.font(0.95, bold=True))
    _write(pen, x + 0.7 * em, y + em * (1.9 if name else 0.5), lines, colours.own_text if own else colours.text, type)
    pen.text((x + width - 2.8 * em, y + height - 1.4 * em), stamp, colours.faint, type.font(0.75))
    return y + height + 0.7 * em


def _feed_entry(pen, y, colours, type, name, text, stamp, own):
    em, lines, bold = type.size, wrap(text, type.font(), (type.measure or 25) * type.size), type.font(bold=True)
    if name:
        pen.text((3.4 * em, y + em), name, colours.names[0], bold, anchor="ls")
        pen.text((4 * em + bold.getlength(name), y + em), stamp, colours.faint, type.font(0.8), anchor="ls")
        y += 1.5 * em
    _write(pen, 3.4 * em, y, lines, colours.text, type)
    return y + em * (1.4 * len(lines) + 0.9)


def _write(pen, x, y, lines, colour, type):
    for number, line in enumerate(lines):
        pen.text((x, y + type.size * (1.4 * number + 1.05)), line, colour, type.font(), anchor="ls")


def _colour_of(name, colours):
    return colours[sum(map(ord, name)) % len(colours)]


@cache
def _font(file, size, face):
    try:
        return ImageFont.truetype(file, size, index=face)
    except OSError:
        return ImageFont.truetype("NotoSansCJK.ttc", size, index=face)  # as Homebrew installs it


DEMO = {
    "en": [
        ("Noor Haddad", "The new colours look great"),
        ("Wei Chen", "I'll export the final logo files by Thursday"),
        ("Noor Haddad", "Perfect, thank you!"),
    ],
    "zh": [("林小雨", "新的配色很好看"), ("陈伟", "我周四前导出最终版的标志文件"), ("林小雨", "太好了，谢谢！")],
}

if __name__ == "__main__":
    for language, title in (("en", "Design studio"), ("zh", "设计小组")):
        picture = draw_chat(DEMO[language], title=title).quantize(128)
        picture.save(ROOT / f"bot/cli/demo/screenshot_{language}.png", optimize=True)
