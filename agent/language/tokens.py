"""A message as tokens: English words, Chinese characters, punctuation, and one token for each name, date or link."""

import re
from collections.abc import Iterable, Iterator
from functools import cache
from typing import NamedTuple

from agent.language.lexicon import lexicon
from agent.language.regexes import one_of
from agent.language.script import simplified

WHO, WHEN, LINK, QUOTE = "<who>", "<when>", "<link>", "<quote>"
HAN = "\u3400-\u9fff"
LETTER_RUN = re.compile(rf"[{HAN}]+|[^\W_{HAN}]+")  # a word or a number, or unbroken Chinese

# Other people's words and pasted code promise nothing, so each is one opaque token.
_OPAQUE = re.compile(
    r"(?P<link>https?://[!-~]+)|```.{0,4000}?```|`[^`\n]{1,200}`|^>[^\n]*"
    r'|"[^"\n]{1,300}"|“[^“”\n]{1,300}”|「[^「」\n]{1,300}」|『[^『』\n]{1,300}』|《[^《》\n]{1,80}》',
    re.DOTALL | re.MULTILINE,
)
_PUNCTUATION = {
    **dict.fromkeys(",，()（）~～—–|→[]【】", ","),
    **dict.fromkeys(".!。！…", "."),
    **dict.fromkeys(";；", ";"),
    **dict.fromkeys("?？", "?"),
    **dict.fromkeys(":：", ":"),
    "\n": "\n",
}
BREAKS = frozenset(_PUNCTUATION.values())


class Token(NamedTuple):
    key: str  # lower case, Simplified, standard spelling
    start: int
    end: int


def folded(text: str) -> str:
    """Lower case and Simplified, with every character still in its place."""
    return simplified(text.replace("İ", "i").lower().replace("’", "'"))


def is_han(word: str) -> bool:
    return "\u3400" <= word[:1] <= "\u9fff"


def tokenize(text: str, known: Iterable[Token] = ()) -> list[Token]:
    """`known` are stretches already recognised, such as names. Where two overlap, the earlier wins."""
    plain = folded(text)
    opaque = [Token(LINK if found["link"] else QUOTE, *found.span()) for found in _OPAQUE.finditer(plain)]
    tokens: list[Token] = []
    position = 0
    for whole in sorted((*opaque, *known), key=lambda token: token.start):
        if whole.start >= position:
            tokens += _words(plain, position, whole.start)
            tokens.append(whole)
            position = whole.end
    tokens += _words(plain, position, len(plain))
    return tokens


def _words(plain: str, start: int, end: int) -> Iterator[Token]:
    spellings = lexicon().spellings
    sees_beyond = plain[end - 1 : end] == " "  # whether a space is a pause depends on what follows it
    for found in _token_pattern().finditer(plain, start, end + sees_beyond):
        word, (first, last) = found[0], found.span()
        if last > end:
            return
        if word in spellings:
            yield from (Token(key, first, last) for key in spellings[word])
        elif found.lastgroup == "pause":
            yield Token(",", first, last)
        elif "\U0001f300" <= word <= "\U0001faff" and not plain.endswith(("the ", " a "), 0, first):
            yield from (Token(word, first, last), Token(",", last, last))  # people use an emoji as a full stop
        elif word.endswith("'s"):
            yield from (Token(word[:-2], first, last - 2), Token("'s", last - 2, last))[word == "'s" :]
        else:
            yield Token(_PUNCTUATION.get(word, word), first, last)


@cache
def _token_pattern() -> re.Pattern[str]:
    solid = one_of(lexicon().words["solid"])
    letter = rf"[^\W_{HAN}]"
    return re.compile(
        rf"o/(?!\w)|\+1\b|'s\b|{letter}+(?:(?:['./_-]|(?<=\d)[:,](?=\d)){letter}+)*"
        rf"|(?=[{HAN}])(?:{solid}|.)"
        rf"|(?P<pause>(?<=[{HAN}]) +(?=[{HAN}])|(?<= )--?(?= )|:[a-z_+-][a-z0-9_+-]{{1,30}}:)"  # also :emoji_names:
        r"|\n|[^\s*_\ufe0e\ufe0f]"
    )
