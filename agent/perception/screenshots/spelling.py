"""Corrects Tesseract's usual mistakes, such as | for I."""

import re
from collections.abc import Sequence

from agent.language.tokens import HAN

_WIDE = f"{HAN}，。、：；！？（）「」《》【】"
_FULL_WIDTH = str.maketrans(",;:?!", "，；：？！")
_CORRECTIONS = (
    (r"[‘’]", "'"),
    # In most screen fonts I, l and | are one stroke.
    (r"(?<![\w|])[Il|1\[!]?'?[Il|1]{0,2}(?<=[Il|1\[!]'[Il|1]{2})(?![\w|])", "I'll"),
    (r"(?<![\w|])(?:[Il|]'[Il|]|[Il|]{3}|'ll)(?= [a-z])", "I'll"),
    (r"(?<![\w|])[l|1\[](?='(?:m|ve|d)\b)", "I"),
    (r"(?<=[a-z]')[Il|1]{2}(?![\w|])", "ll"),
    (r"(?<!\S)[|l](?= [a-z])", "I"),
    (r"(?<![^\s,])\| ?(?=[a-z])", " I "),
    (rf"^[«»°¢©®*+e](?= [A-Z{HAN}])", "•"),
    (rf"(?<=[{_WIDE}]) +| +(?=[{_WIDE}])", ""),
)


def correct_words(words: Sequence[str]) -> str:
    text = " ".join(words)
    for mistake, meant in _CORRECTIONS:
        text = " ".join(re.sub(mistake, meant, text).split())
    return re.sub(rf"(?<=[{HAN}])[,;:?!]", lambda mark: mark[0].translate(_FULL_WIDTH), text)
