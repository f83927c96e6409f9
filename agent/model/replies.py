"""Extracts the text or the JSON from a model's reply."""

import json
import re
from typing import Any

_THINKING_ENDS = re.compile(r"</(?:think|thinking|reasoning)>", re.IGNORECASE)
_THINKING_STARTS = re.compile(r"\s*<(?:think|thinking|reasoning)>", re.IGNORECASE)
_FENCED = re.compile(r"```\w*(?>\s*\n)(.*)```", re.DOTALL)
_STRING_OR_LAST_COMMA = re.compile(r'("(?:[^"\\]|\\.)*+"?)|,(?=\s*[}\]])', re.DOTALL)
_OPENING = re.compile(r'\{\s*["}]|\[\s*[{\]]')
MAX_OPENINGS = 20  # brackets tried as the start of the JSON


def unwrapped(content: str) -> str:
    """The reply without its <think> block, and without a code fence around the whole."""
    text = content.strip()
    # Some templates open the tag themselves, so only its end shows. In JSON, the tag is a quotation from chat.
    if not text.startswith(("{", "```")) and (end := _THINKING_ENDS.search(text)):
        text = text[end.end() :].strip()
    elif _THINKING_STARTS.match(text):
        return ""
    fenced = _FENCED.fullmatch(text)
    return fenced[1].rstrip() if fenced else text


def shows_thinking(content: str) -> bool:
    """Whether a reply begins with thinking. An empty block, as a model writes with its thinking off, is none."""
    if start := _THINKING_STARTS.match(content):
        return not _THINKING_ENDS.match(content[start.end() :].lstrip())
    return not content.lstrip().startswith(("{", "```")) and _THINKING_ENDS.search(content) is not None


def json_in(text: str) -> dict[str, Any] | list[Any] | None:
    """The longest JSON object or list, whatever prose stands around it. None if it is broken or cut off."""
    decoder = json.JSONDecoder(strict=False)
    found: dict[str, Any] | list[Any] | None = None
    longest = position = 0
    for _ in range(MAX_OPENINGS):
        if (opening := _OPENING.search(text, position)) is None:
            break
        text = text[opening.start() :]
        try:
            text = _STRING_OR_LAST_COMMA.sub(lambda match: match[1] or "", text)
            value, position = decoder.raw_decode(text)
            value = without_lone_surrogates(value)
        except (ValueError, RecursionError):
            return None  # anything whole further on would be a fragment of this
        if position > longest:
            found, longest = value, position
    return found


def without_lone_surrogates(parsed: Any) -> Any:
    """Parsed JSON with "?" in place of each half of a surrogate pair, which can be neither stored nor sent."""
    return json.loads(json.dumps(parsed, ensure_ascii=False).encode(errors="replace"))
