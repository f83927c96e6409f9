"""Measures and shortens text in UTF-16 units, in which Slack and Telegram count their limits."""


def utf16_length(text: str) -> int:
    return len(text.encode("utf-16-le", "replace")) // 2


def truncate(text: str, max_units: int) -> str:
    if utf16_length(text) <= max_units:
        return text
    return text.encode("utf-16-le", "replace")[: 2 * (max_units - 1)].decode("utf-16-le", "ignore") + "…"
