"""Finds the words that call work urgent, or say that it is not: "URGENT", "no rush", 加急, 不急."""

import re
from dataclasses import dataclass

from agent.language.regexes import WORD_END, WORD_START
from agent.language.script import normalised

_PRESSING = r"urgent(?:ly)?|(?:top|high|highest)[- ]pri(?:o|ority)|time[- ](?:critical|sensitive)|p0"
_DEGREE = r"(?:(?:that|so|very|super|too|really|as|particularly|terribly|pretty|quite|now|a|an) ){0,2}"
_ENGLISH = (
    rf"(?P<calm>(?:not|no longer|nothing|non|is ?n't|are ?n't)[- ]{_DEGREE}(?:{_PRESSING})|no (?:rush|hurry)"
    rf"|low[- ]pri(?:o|ority))|(?P<soon>asap|a\.s\.a\.p|as soon as possible)|{_DEGREE}(?:{_PRESSING})"
)
_CHINESE = (
    r"(?P<calm>(?<!急)不(?:是很|是|太|算|那么|再|用)?(?:紧急|着急|急)(?!不)|没那么急|别急)|(?P<soon>尽快|尽早)"
    r"|(?:非常|十分|特别|比较|很|挺|超|有点)(?:紧急|着急|急)|十万火急|加急|急需|急用|急件|特急|最高优先级|高优先级|优先处理"
    r"|紧急(?!联[系络]|出口|预案|避险|制动|情况|状态|通道|疏散|呼叫|程度|度|[不吗])|(?<![一-鿿])急(?![一-鿿])"
)
_PATTERNS = (re.compile(f"{WORD_START}(?:{_ENGLISH}){WORD_END}"), re.compile(_CHINESE))
# It is asked, supposed or over, or it picks out a thing: "the urgent tickets", "those that are urgent".
_UNMEANT_BEFORE = re.compile(
    r"(?:\b(?:if|unless|whether|how|was|were|anything|is (?:it|this|that)|the|all|any)|如果|要是|是否|是不是)"
    r"(?: it's| it is| this is)? ?\Z"
    r"|\w (?:which|that|who)(?: \w+){0,2} (?:are|is) \Z"
)
_UNMEANT_AFTER = re.compile("的话|吗")
_REACH = 40


@dataclass(frozen=True, slots=True)
class UrgencyPhrase:
    start: int
    end: int
    urgent: bool
    only_hurries: bool  # "asap" presses when it is asked of someone, but in a promise it is just good will


def find_urgency(text: str) -> list[UrgencyPhrase]:
    plain = normalised(text)
    matches = sorted((match for pattern in _PATTERNS for match in pattern.finditer(plain)), key=re.Match.start)
    return [
        UrgencyPhrase(*match.span(), urgent=not match["calm"], only_hurries=bool(match["soon"]))
        for match in matches
        if not _UNMEANT_BEFORE.search(plain, max(0, match.start() - _REACH), match.start())
        and not _UNMEANT_AFTER.match(plain, match.end())
    ]
