"""Finds names that stand together as those who are to do something: "Ana and Bo", "Bo and I", 小王和小李.

Each such party becomes one token, so that every construction that takes a name takes several.
"""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass

from agent.language.lexicon import lexicon
from agent.language.tokens import WHO, Token, is_han

YOU = "you"  # in a party, stands in for whoever is addressed

_PRONOUN = re.compile(r"(?P<me>\b(?:i|me|myself)\b(?!')|我(?!们))|\byou\b(?!')|你(?!们)")
_SEPARATOR = re.compile(
    r"(?P<plain>,? and | ?(?:[&+/／、及]|以及) ?)|(?P<han> ?[和与] ?)|(?P<han_with> ?[跟同] ?)"
    r"|(?P<comma>, ?|，)|(?P<space> ?)"
)
_OPENING = re.compile(r"(?:^|[^\w\s@]|\n|\t|(?<=[\u3400-\u9fff]) ) *$")
_ASKING = re.compile(
    r"(?:\b(?:ask(?:ed|ing)?|told|needs?|want|like|have|get|can|could|would|will|that|action|owners?"
    r"|assign(?:ed|ing)?(?: to)?) |(?:让|叫|请|由|安排|派|交给|麻烦|辛苦|需要|提醒|负责人是?) ?)$"
)
_OBJECT_MARKER = re.compile(r"[给跟和找向问对与帮替] ?$")
_SET_APART = re.compile(r" *(?:$|[\n,，:：)）—–]|- |to\b|please\b|(?:can|could) you\b)")
_OF_ONE = re.compile(r" (?:is|has|was|will|said|says|needs|wants|can(?! you))\b")
_POSSESSIVE = re.compile(r"'s\b| ?的")
_TOGETHER = re.compile(r"[^，。,.!?！？\n]{0,10}?(?:一起|一块|共同|一同|合作|配合|俩|两个?人|两位|你们|负责|分别|各自)")
# One does these with somebody, who is no owner for that: 小王和小李确认一下时间.
_RECIPROCAL = re.compile(
    r"[^，。,.!?！？\n]{0,8}?(?:确认|沟通|对接|对一?下|商量|讨论|联系|同步|核对|协调|[聊说谈约讲要借])"
)
_BOTH = re.compile(r" (?:both|each)\b|俩|两个?人|两位|分别|各自|一起")
_EACH = re.compile(r"[^.。\n]{0,20}?(?:\beach\b(?! (?:other|day|week|month|morning))|分别|各自)")
_PLURAL_YOU = re.compile(r"\byou (?:two|both|each|all|guys)\b|你们?(?:俩|两个|两位)|你们")
_PLURAL_VERB = re.compile(r" (are\b|need\b|have(?= to\b)|own\b)")
_SINGULAR = {"are": "is", "need": "needs", "have": "has", "own": "owns"}


@dataclass(frozen=True, slots=True)
class Party:
    people: tuple[str, ...]  # Person.ids, as they were named
    by_each: bool = False


def parties_in(text: str, names: Mapping[Token, str], speaker: str | None) -> dict[Token, Party]:
    """The token for each party in a folded text. It reads as "I" or "you" where one of those is in the party."""
    members = dict(names)
    for found in _PRONOUN.finditer(text) if names else ():
        if person := speaker if found["me"] else YOU:
            key = ("我" if found["me"] else "你") if is_han(found[0]) else "i" if found["me"] else "you"
            members[Token(key, *found.span())] = person
    parties = {}
    for run, separators in _runs(text, sorted(members, key=lambda token: token.start)):
        people = tuple(dict.fromkeys(members[token] for token in run))
        if len(people) > 1 and any(token.key == WHO for token in run) and _acts_together(text, run, separators):
            end, key = run[-1].end, next((token.key for token in run if token.key != WHO), WHO)
            both = _BOTH.match(text, end)
            parties[Token(key, run[0].start, both.end() if both else end)] = Party(people, bool(_EACH.match(text, end)))
    return parties


def in_the_singular(text: str, subjects: Sequence[Token]) -> Iterator[Token]:
    """Tokens for the words that agree with several people, such as "are" and "you two", as the cues have them."""
    for subject in subjects:
        if (verb := _PLURAL_VERB.match(text, subject.end)) and (
            subject.key == WHO or (subject.key, verb[1]) == ("i", "are")
        ):
            yield Token(_SINGULAR[verb[1]] if subject.key == WHO else "am", *verb.span(1))
    for found in _PLURAL_YOU.finditer(text) if subjects else ():
        yield Token("你" if is_han(found[0]) else "you", *found.span())


def may_be_the_doer(text: str, start: int) -> bool:
    """Whether a name here opens a clause or follows a word of asking, and so is no object."""
    return _opens_clause(text, start) or _ASKING.search(text[max(0, start - 20) : start]) is not None


def _opens_clause(text: str, start: int) -> bool:
    before, leads = text[max(0, start - 20) : start], lexicon().words["lead"]
    last_words = (before[-1:], before[-2:]) if is_han(before[-1:]) else before.split()[-1:]
    return _OPENING.search(before) is not None or not leads.isdisjoint(last_words)


def _runs(text: str, members: Sequence[Token]) -> Iterator[tuple[list[Token], set[str]]]:
    """Each run of names, with the kinds of separator between them."""
    run: list[Token] = []
    separators: set[str] = set()
    for member in members:
        found = _SEPARATOR.fullmatch(text, run[-1].end, member.start) if run and run[-1].end <= member.start else None
        if found and found.lastgroup and _continues(text, run, separators, found.lastgroup, member):
            run.append(member)
            separators.add(found.lastgroup)
        else:
            yield run, separators
            run, separators = [member], set()
    yield run, separators


def _continues(text: str, run: Sequence[Token], separators: set[str], separator: str, member: Token) -> bool:
    if separator == "comma":  # not in "Thanks Ana, Bo and Cy will do it", nor in "Ana, you and Bo"
        return member.key == WHO and separators <= {"comma"} and may_be_the_doer(text, run[0].start)
    if separator == "space":
        is_listed = all(text[token.start] in "@＠" or is_han(text[token.start]) for token in (run[-1], member))
        return is_listed and member.key == run[-1].key == WHO
    return True


def _acts_together(text: str, run: Sequence[Token], separators: set[str]) -> bool:
    start, end = run[0].start, run[-1].end
    is_apart, says_together = _SET_APART.match(text, end), _TOGETHER.match(text, end)
    if _POSSESSIVE.match(text, end) or _OBJECT_MARKER.search(text[max(0, start - 2) : start].replace("交给", "")):
        return False
    are_mentions = all(text[token.start] in "@＠" for token in run)
    if separators <= {"comma", "space"} and not (is_apart or says_together):
        return (are_mentions or (separators == {"space"} and len(run) > 2)) and not _OF_ONE.match(text, end)
    if "han_with" in separators or ("han" in separators and _RECIPROCAL.match(text, end)):
        return bool(says_together)
    closes_line = are_mentions and text[end : end + 1] in ("", "\n")
    is_after_topic = "han" in separators and is_han(text[start - 1 : start])  # 方案小王和小李来写
    return bool(may_be_the_doer(text, start) or says_together or closes_line or is_after_topic)
