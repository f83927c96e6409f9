"""Corrects Tesseract's usual mistakes, such as | for I."""

import re
from collections.abc import Sequence

_HAN = "\u3400-\u9fff"
_WIDE = f"{_HAN}，。、：；！？（）「」《》【】"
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
    (r"^[«»°¢©®*+e](?= [A-Z\u3400-\u9fff])", "•"),
    (rf"(?<=[{_WIDE}]) +| +(?=[{_WIDE}])", ""),
)


def correct_words(words: Sequence[str]) -> str:
    text = " ".join(words)
    for mistake, meant in _CORRECTIONS:
        text = " ".join(re.sub(mistake, meant, text).split())
    return re.sub(rf"(?<=[{_HAN}])[,;:?!]", lambda mark: mark[0].translate(_FULL_WIDTH), text)
