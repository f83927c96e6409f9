"""Recognises messages that close a conversation and need no reply."""

import re

from agent.language.tokens import folded

MAX_LENGTH = 60
_PLEASANTRY = re.compile(
    r":[a-z_+0-9-]+:|\b(?:thanks?(?: you| a lot| again)?|many|(?:so|very) much|thx|ty|ta|cheers|ok(?:ay)?|k|got it"
    r"|noted|great|good|nice|cool|perfect|awesome|brilliant|i see|makes sense|(?:that|this) helps|lol|haha+|bot)\b"
    r"|非常|谢谢你?|谢[啦了]|多谢|感谢|辛苦了?|好的?|收到|明白了?|了解|知道了|懂了|太好了|哈|嗯|[啦哦喔呀]"
)


def is_pleasantry(text: str) -> bool:
    """Whether the text is only thanks, an "ok" or an emoji."""
    if not text or len(text) > MAX_LENGTH or re.search("[?？]", text):
        return False
    return not any(character.isalnum() for character in _PLEASANTRY.sub("", folded(text)))
