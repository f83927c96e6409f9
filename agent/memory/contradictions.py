"""Tells whether a new note contradicts an old one, by their words: "the launch is on Friday" and "… on Monday"."""

import re
from dataclasses import dataclass
from enum import IntEnum

from agent.language.search_words import index_words
from agent.language.tokens import folded
from agent.memory.preferences import styles_in

_DENIAL = re.compile(r"\b(?:not|never|no longer|cannot)\b|n't\b|不再|不要|没有|[不没别]")
_PADDING = re.compile(r"\b(?:an?|the|our|always|now|instead|actually|do|does|any ?more)\b|现在|已经|以后|一律|[的了]")
_SAYS_CHANGED = re.compile(
    r"\b(?:now|instead|actually|moved|changed|postponed|pushed|slipped)\b|现在|改[到为成在]|推迟|提前到|延期|搬到|换成"
)
_VERB = re.compile(
    r"\b(?:(?:(?:has|have|is|was) (?:been )?)?(?:moved|changed|postponed|pushed|slipped)(?: back)? to"
    r"|is|are|will be|(?P<own>has|have|holds?|costs?|takes?|starts?|ends?|opens?|closes?|expires?|uses?))\b"
    r"|(?:推迟|延期|提前|搬)[到至]|改[到为成在]|换成|定[在为于]|[是在为]"
)
_PREPOSITION = re.compile(r"^ *(?:on|in|at|by|from)\b")
_VALUES = {
    "day": re.compile(
        r"\b(?:(?:next|this) )?(?:mon|tues|wednes|thurs|fri|satur|sun)days?\b|\d{4}-\d\d-\d\d|\bq[1-4]\b"
        r"|\b(?:\d{1,2}(?:st|nd|rd|th)? (?:of )?)?(?:january|february|march|april|may|june|july|august|september"
        r"|october|november|december)\b(?: \d{1,2}(?:st|nd|rd|th)?\b)?|\b\d{1,2}(?:st|nd|rd|th)\b"
        r"|[下本这每]?(?:周|星期|礼拜)[一二三四五六日天]|[\d一二三四五六七八九十]{1,3} ?[月日号]"
    ),
    "time": re.compile(r"\d{1,2}:\d\d|\d{1,2} ?[ap]m\b|(?:[上下]午|[早晚]上)?[\d一二两三四五六七八九十]{1,3} ?点半?"),
    "amount": re.compile(r"\d[\d,.]{0,20}[km万]?|[一二两三四五六七八九十百千万]{2,10}"),
}


class Conflict(IntEnum):
    NONE = 0
    POSSIBLE = 1  # both may be true: "the office is closed on Monday", and "… on Friday"
    SURE = 2


@dataclass(frozen=True, slots=True)
class _Claim:
    subject: frozenset[str]
    verb: str  # empty for "is" and for a verb of change
    values: dict[str, list[str]]  # by kind
    rest: frozenset[str]  # the other words after the verb
    names_one: bool  # whether those name a place or a party, and not one quality among many


def conflict(new: str, old: str) -> Conflict:
    if (wanted := styles_in(new)) and (had := styles_in(old)):
        differing = {aspect for aspect, style in had.items() if wanted.get(aspect, style) != style}
        return Conflict.SURE if differing == had.keys() else Conflict.POSSIBLE if differing else Conflict.NONE
    is_denied = bool(_DENIAL.search(folded(new)))
    if is_denied != bool(_DENIAL.search(folded(old))):
        return Conflict.SURE if _words(folded(new)) == _words(folded(old)) else Conflict.NONE
    one, other = _claim(new), _claim(old)
    if is_denied or not (one and other) or (one.subject, one.verb) != (other.subject, other.verb):
        return Conflict.NONE
    return _of_one_subject(one, other, says_changed=bool(_SAYS_CHANGED.search(folded(new))))


def _of_one_subject(new: _Claim, old: _Claim, *, says_changed: bool) -> Conflict:
    if any(old.values.get(kind, values) != values for kind, values in new.values.items()):
        if new.rest != old.rest:
            return Conflict.POSSIBLE if new.rest <= old.rest or old.rest <= new.rest else Conflict.NONE
        is_one_value = not new.rest or "amount" in new.values
        is_whole = old.values.keys() <= new.values.keys()  # or replacing it would lose the time of day
        return Conflict.SURE if is_whole and (says_changed or is_one_value) else Conflict.POSSIBLE
    are_rivals = new.names_one and old.names_one and not (new.values or old.values) and new.rest != old.rest
    return Conflict.POSSIBLE if are_rivals else Conflict.NONE


def _claim(text: str) -> _Claim | None:
    """A number before the verb belongs to the subject: "room 3 is closed" says nothing of room 4."""
    plain = folded(text)
    if verb := _VERB.search(plain, 1):
        subject, start = plain[: verb.start()], verb.end()
    elif values := [found.start() for pattern in _VALUES.values() if (found := pattern.search(plain))]:
        subject, start = plain[: min(values)], min(values)
    else:
        return None
    rest, by_kind = _PREPOSITION.sub("", plain[start:]), {}
    for kind, pattern in _VALUES.items():
        if found_values := pattern.findall(rest):
            by_kind[kind], rest = found_values, pattern.sub(" ", rest)
    rest = re.sub(r"\b(?:on|in|at)\b", " ", rest)
    names_one = not text.isascii() or any(word[0].isupper() for word in text[start:].split())
    own_verb = (verb["own"] or "").removesuffix("s") if verb else "?"
    return _Claim(_words(subject), own_verb, by_kind, _words(rest), names_one) if _words(subject) else None


def _words(plain: str) -> frozenset[str]:
    return frozenset(index_words(_PADDING.sub("", _DENIAL.sub("", plain))))
