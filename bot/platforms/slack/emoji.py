"""Turns Slack's emoji names into characters. Slack sends `:tada:` even when the character itself was typed."""

import re
from functools import cache

_NAME = re.compile(r"[a-z0-9_+-]{1,100}")
_RUN_OF_NAMES = re.compile(rf"(?::{_NAME.pattern}:)++")
_WITHIN_A_WORD = re.compile(r"[A-Za-z0-9:]{2}")


def emoji_named(name: str) -> str | None:
    """The character for a name without its colons, such as "+1" or "+1::skin-tone-2". The skin tone is dropped.

    None for a workspace's own emoji.
    """
    return _characters().get(name.partition("::")[0])


def with_emoji(text: str) -> str:
    """The text with characters for the standard names. Colons within a word, as in "a:b:c", are left alone."""

    def replaced(run: re.Match[str]) -> str:
        if _WITHIN_A_WORD.fullmatch(text[run.start() - 1 : run.start()] + text[run.end() : run.end() + 1]):
            return run[0]
        names = (name for name in _NAME.findall(run[0]) if not name.startswith("skin-tone-"))
        return "".join(emoji_named(name) or f":{name}:" for name in names)

    return _RUN_OF_NAMES.sub(replaced, text)


@cache
def _characters() -> dict[str, str]:
    from emoji_data_python import emoji_data

    characters = {name: emoji.char for emoji in emoji_data for name in emoji.short_names}
    return characters | {"simple_smile": characters["slightly_smiling_face"]}  # Slack's own, for ":)"
