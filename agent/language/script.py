"""Converts between Simplified and Traditional Chinese, and normalises text for matching."""

import re
from collections.abc import Callable
from functools import cache, lru_cache
from string import ascii_lowercase, ascii_uppercase

from domain.teams import Language

_HAN = re.compile("[\u3400-\u9fff]")
_NORMAL_FORMS = {code: ord(chr(code - 0xFEE0).lower()) for code in range(0xFF01, 0xFF5F)}  # full width to half
_NORMAL_FORMS |= str.maketrans(ascii_uppercase + "’\xa0\u3000", ascii_lowercase + "'  ")
_TAIWAN_SPELLINGS = {"妳": "你", "著": "着"}  # valid in both scripts, so the converter leaves them


def has_han(text: str) -> bool:
    return not text.isascii() and _HAN.search(text) is not None


def simplified(text: str) -> str:
    """The text in Simplified characters, for matching and not for showing. Character offsets do not change."""
    return _simplified_han(text) if has_han(text) else text


@lru_cache(maxsize=32)  # each reader of a message asks again
def _simplified_han(text: str) -> str:
    return text.translate(_simplified_characters())


def normalised(text: str) -> str:
    """The text with a-z in lower case, in half width and Simplified. Character offsets do not change."""
    return text.lower() if text.isascii() else simplified(text).translate(_NORMAL_FORMS)


def in_script(text: str, language: Language) -> str:
    """The text in the script that a team reads, converted phrase by phrase, for showing."""
    if language == "en" or not has_han(text):
        return text
    convert = _converter("t2s" if language == "zh-Hans" else "s2tw")
    # The converter takes C strings of UTF-8, which hold neither a NUL nor half an emoji.
    return re.sub("[^\0\ud800-\udfff]+", lambda run: convert(run[0]), text)


@cache
def _converter(direction: str) -> Callable[[str], str]:
    from opencc import OpenCC

    convert: Callable[[str], str] = OpenCC(direction).convert
    return convert


@cache
def _simplified_characters() -> dict[int, str]:
    characters = [chr(code) for code in range(0x3400, 0xA000)]
    converted = _converter("t2s")("\n".join(characters)).split("\n")
    changed = {old: new for old, new in zip(characters, converted, strict=True) if new != old and len(new) == 1}
    return str.maketrans(changed | _TAIWAN_SPELLINGS)
