"""Finds the name by which a message addresses someone ("Sam, can you…"), whether or not the roster knows it."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from agent.language.lexicon import lexicon
from agent.language.terms import terms_of
from agent.language.tokens import HAN, folded, is_han

_OPENING = r"(?:^|(?<=[.!?。！？\n])) *(?:(?:hey|hi|hello|ok|oh|and|also|so|morning|那|对了|另外)[ ,，]+)?"
_WORD = r"(?P<word>[a-z][\w-]{1,24})"
_ASKING = r"(?:(?:can|could|would|will) (?:you|u)|please|pls)\b"
_ASKING_ZH = r"(?:你|您|麻烦|请|帮|能不能|能否|记得|辛苦)"
_NICKNAME_ZH = rf"(?P<word>[阿小老][{HAN}]|[{HAN}]{{1,2}}?(?:哥|姐|总|叔|姨|老师|师傅|经理))"
# Each with whether the word is surely a name. "Reminder: can you" and 报价单，你发一下 have the same shape.
_PATTERNS = (
    (rf"{_OPENING}[@＠](?P<word>[a-z][\w.-]*\w|[{HAN}]{{2,4}}?(?=[ ,，]|{_ASKING_ZH}))", True),
    (rf"{_OPENING}{_WORD}(?:,? {_ASKING}|[ ,，]*{_ASKING_ZH})", True),
    (rf"{_ASKING}[^.!?\n]{{1,200}}, {_WORD} ?[?.!]*$", False),
    (rf"{_OPENING}{_NICKNAME_ZH}(?:[ ,，]*{_ASKING_ZH}|[,，])", True),
    (rf"{_OPENING}{_WORD}(?:: {_ASKING}|, (?:you|i need you|do you mind)\b)", False),
    (rf"{_OPENING}(?P<word>[{HAN}]{{2,4}})[ ,，]+{_ASKING_ZH}", False),
)
_NOT_A_NAME = re.compile(
    r"team|guys|folks|all|y'?all|every(one|body)|people|friends?|channel|here|urgent|important|reminder|question|note"
    r"|update|meanwhile|however|otherwise|first|second|last|next|instead|asap|(to|mon|tues|wednes|thurs|fri|satur|sun)day"
    r"|perfect|awesome|excellent|brilliant|amazing|lovely|wonderful|fantastic|super|sweet|fine|weird|odd|strange"
    r"|interesting|understood|noted|agreed|correct|true|wow|oops|ugh|yikes|damn|wait|look|listen|besides|regardless"
    r"|tomorrow|tonight|\w+(al|ate|ous|ful|nt|st|ab|ck)ly"
    r"|大家|各位|所有人|同学们?|老师们|小心|小时|[今明后]天|[今明]早|[今明]晚|[上下]午|下?周.|汇总"
)


@dataclass(frozen=True, slots=True)
class Addressee:
    word: str  # as it was written
    sure: bool


def addressees_in(text: str) -> Iterator[Addressee]:
    plain, seen = folded(text), set()
    for pattern, sure in _PATTERNS:
        for found in re.finditer(pattern, plain):
            if found["word"] not in seen and _could_be_a_name(found["word"]):
                seen.add(found["word"])
                yield Addressee(text[slice(*found.span("word"))], sure)


def _could_be_a_name(word: str) -> bool:
    if _NOT_A_NAME.fullmatch(word) or any(word in members for members in lexicon().words.values()):
        return False
    return is_han(word) or bool(terms_of(word))
