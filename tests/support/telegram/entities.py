"""Entities as Telegram treats them: counted in UTF-16 units, found by itself in any text, and checked when given."""

import re

MAX_ENTITIES = 100  # Telegram drops the rest without a word
_FOUND = {
    "url": re.compile(
        r"\b(?:https?|tg)://\S+|(?<![\w@.-])[\w-]+(?:\.[\w-]+)*\.(?:com|org|net|io|me|cn|py|zip|example)\b(?:/\S*)?"
    ),
    "email": re.compile(r"(?<![\w.+-])[\w.+-]+@[\w-]+\.\w{2,}"),
    "bot_command": re.compile(r"(?<![\w/<>])/[A-Za-z0-9_]{1,64}(?:@[A-Za-z0-9_]{3,32})?(?![\w/<>])"),
    "mention": re.compile(r"(?<![A-Za-z0-9_])@[A-Za-z0-9_]{3,32}(?![A-Za-z0-9_])"),
}
_STYLES = {"bold", "italic", "underline", "strikethrough", "spoiler", "blockquote", "expandable_blockquote"}
_MONOSPACE = {"code", "pre"}
_GIVEN = _STYLES | _MONOSPACE | {"text_link", "text_mention"}


def units(text):
    return len(text.encode("utf-16-le")) // 2


def covered(text, entity):
    return text.encode("utf-16-le")[2 * entity["offset"] : 2 * _end(entity)].decode("utf-16-le")


def entity(text, part, kind, **fields):
    """An entity over the first `part` of `text`."""
    return {"type": kind, "offset": units(text[: text.index(part)]), "length": units(part), **fields}


def with_found(text, given):
    """Add the mentions, commands and links that Telegram finds outside code and explicit links."""
    entities = list(given)
    for kind, pattern in _FOUND.items():
        for match in pattern.finditer(text):
            found = {"type": kind, "offset": units(text[: match.start()]), "length": units(match.group())}
            if not any(_overlap(found, other) for other in entities if other["type"] not in _STYLES):
                entities.append(found)
    return sorted(entities, key=lambda entity: (entity["offset"], -entity["length"]))


def problem_with(text, entities):
    for index, one in enumerate(entities):
        if one["type"] not in _GIVEN:
            return f"unsupported entity type {one['type']}"
        if one["offset"] < 0 or one["length"] <= 0 or _end(one) > units(text):
            return f"entity at UTF-16 offset {one['offset']} ends after the end of the text"
        try:
            covered(text, one)
        except UnicodeDecodeError:
            return f"entity at UTF-16 offset {one['offset']} ends in a middle of a UTF-16 symbol"
        if one["type"] == "text_link" and not re.fullmatch(r"(https?|tg)://\S+", one.get("url", "")):
            return "wrong HTTP URL"
        if one["type"] == "text_mention" and "id" not in one.get("user", {}):
            return 'can\'t find field "user"'
        for other in entities[:index]:
            kinds = {one["type"], other["type"]}
            if _overlap(one, other) and (kinds & _MONOSPACE or not kinds & _STYLES):
                return f"{one['type']} and {other['type']} can't be nested"
    return None


def _end(entity):
    return entity["offset"] + entity["length"]


def _overlap(one, other):
    return one["offset"] < _end(other) and other["offset"] < _end(one)
