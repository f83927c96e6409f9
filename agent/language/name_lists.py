"""Reads owners that are given on their own, as in a form or a table's cell: "Ana and Bo", "everyone"."""

import re
from collections.abc import Callable

from agent.language.script import normalised
from domain.people import EVERYONE, MAX_GROUP

_EVERYONE = re.compile(
    r"@?(?:every(?:one|body)|all(?: of (?:us|you))?|(?:the )?(?:whole|entire) (?:team|group)|@channel|@here"
    r"|大家|各位|所有人|全员|全体(?:成员|人员)?|全组|每个?人)"
)
_SEPARATOR = re.compile(r"(?: ?(?:[,;/&+，；、／]|\band\b) ?| (?=@))(?![^(（]{0,40}[)）])")  # not in "Ana (she/her)"
_HAN_JOINER = re.compile("以及|[和跟与與及]")


def means_everyone(text: str) -> bool:
    return _EVERYONE.fullmatch(normalised(text).strip()) is not None


def split_names(text: str, is_name: Callable[[str], object]) -> list[str]:
    """The names in a list, as written. "Ruiz, Ana" and 王和平 stay whole if `is_name` knows them."""
    text = " ".join(text.split())
    parts = [part for part in _SEPARATOR.split(text) if part]
    if len(parts) < 2 and is_name(text):
        return [text]
    if len(parts) == 2 and "," in text and (person := is_name(" ".join(reversed(parts)))):
        return [" ".join(reversed(parts))] if all(is_name(part) in (None, person) for part in parts) else parts
    return [name for part in parts for name in ([part] if is_name(part) else _han_names(part))]


def _han_names(text: str) -> list[str]:
    names = [name.strip() for name in _HAN_JOINER.split(text)]
    return names if all(len(name) > 1 or name == "我" for name in names) else [text]


def read_owner_list(text: str, resolve: Callable[[str], str | None]) -> tuple[tuple[str, ...], str | None]:
    """The people that the text lists, or EVERYONE alone; and the first name that `resolve` does not know."""
    if means_everyone(text):
        return (EVERYONE,), None
    names = split_names(text, resolve)
    people = {name: resolve(name) for name in names[:MAX_GROUP]}
    unknown = next((name for name in names if not people.get(name)), None if names else text)
    return tuple(dict.fromkeys(filter(None, people.values()))), unknown
