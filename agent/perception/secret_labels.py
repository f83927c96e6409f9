"""Finds the secrets that a label such as "password" introduces.

The plainer the introduction, the less the value has to look like a secret: after "DB_PASSWORD=" nearly anything is one,
after "the password is" anything but an English word, and after a long phrase only a mix of letters and digits.
"""

import re
from collections.abc import Iterator

from agent.perception import secret_values as values

MAX_CHECKED = 200  # characters of a value; a longer one is checked by these, and masked to its end

Span = tuple[int, int]

_WORD_START = r"(?:(?<![a-z])|(?-i:(?<=[a-z])(?=[A-Z])))"  # also inside dbPass
_CODE = r"pin(?:[ ]?(?:code|[码碼]))?|cv[vc]2?|otp|(?:verification|security|door|access|2fa)[ ]code"
_KEY = r"(?:api|access|secret|private)?key|(?:client|app)?secret|(?:access|auth)?token"
_LABEL = re.compile(
    rf"""(?: (?P<password>pass(?:word|wd|code|phrase) | {_WORD_START}pwd? | (?<=_)pass(?=["']?[ ]?[:=])
              | 密[码碼] | 口令)
          | (?P<pass>{_WORD_START}pass | (?-i:PASS|PWD)(?==))
          | (?P<code>(?<![a-z])(?:{_CODE}) | [验驗][证證][码碼] | 安全[码碼])
          | {_WORD_START}(?:{_KEY}) | (?-i:KEY|SECRET|TOKEN)(?==) | [密秘私金][钥鑰] | 令牌 | [权權]杖
        )(?:(?<![a-z])|(?![a-z]))""",
    re.VERBOSE | re.IGNORECASE,
)

_DIGIT_WORD = r"(?:zero|oh|one|two|three|four|five|six|seven|eight|nine|[零〇一幺二三四五六七八九]|\d(?=[ ,]))"
_PHRASE_WORD = r"(?:[ ][a-z0-9.'’@/_-]{1,40}+)"
_CHINESE_LINK = (
    r"(?:[我就还還已都也]|[现現]在|已[经經]|[暂暫][时時]|[统統]一|默[认認]|[应應][该該]){0,3}"
    r"(?:[是为為]|(?:改|[换換]|[设設]置?|重置)[成为為])"
)
# `far` is a stretch between the label and the link that may have changed the subject.
_AFTER_LABEL = re.compile(
    rf"""["'*`]?
      (?: [ ]?[(（][^()（）\n]{{1,30}}+[)）]
        | [ ](?:for|to|on|of){_PHRASE_WORD}{{1,4}}?(?=[ ]?[:：=]|[ ](?:is|was)\b)
        | (?P<far>[ ](?:for|to|on|of|in|at|from|that|which|i|we|you|s?he|they){_PHRASE_WORD}{{1,12}}?
                    (?=[ ]?(?:[:：=→]|->)|[ ](?:is|was)\b)
            | [ ](?:should|will|must|might|would)(?=[ ]be[ ]) | (?:_\w{{1,30}}+|\d)(?=[ ]?=)
            | (?!{_CHINESE_LINK})[\u4e00-\u9fff]{{1,10}}?(?=[：:]|{_CHINESE_LINK}) )
      )?
      (?P<link>[ ]{{0,4}}(?:-{{1,2}}>|=>|:=|→)[ ]{{0,4}}+ | [ ]{{0,4}}[:：=][*]?\s{{0,4}}+ | >(?=[^<\s]{{1,200}}+</)
        | (?:['’]s|[ ](?:is|was|be|(?:(?:has[ ]been|is|was)[ ])?(?:(?:changed|set|reset)[ ])?to))
          (?:[ ](?:now|still|just))?[:,]?[ ]
        | [ ]?{_CHINESE_LINK}了?[:：,，]?[ ]? | [ ][-–—][ ] | [ ]? )
      (?: ["“「'‘`](?P<quoted>[^"”」'’`\n]{{3,200}}+)["”」'’`]
        | (?P<spoken>{_DIGIT_WORD}(?:[ ,-]{{0,2}}{_DIGIT_WORD}){{2,30}}(?:[ ,]{{1,2}}\d)?)(?![a-z0-9])
        | (?P<word>[!-~]{{3,{MAX_CHECKED}}}+) )""",
    re.VERBOSE | re.IGNORECASE,
)
# In "reset the password: Priya", a plain word is who does it.
_TASK_BEFORE = re.compile(
    r"(?:\b(?:reset|change|update|rotate|fix)(?: [\w']+){0,3} |(?:重置|改|更新|更[换換])\w{0,6})$", re.I
)
_USER_BEFORE = re.compile(r"\b(?:user(?:name)?|login):? \S{1,40} (?:and |/ )?$", re.I)
_RUN = re.compile(r"[!-~]*")
_CLAUSE_ENDS = re.compile(r"[.,;]|[ ]{0,3}(?:$|[\n，。！；）])")
_QUANTITY = re.compile(r"\d{1,3}[ ]?[位个個次天]|(?:19|20)\d\d[ ]?年")  # 密码是2024年改的


def labelled_secrets(text: str) -> Iterator[Span]:
    position = 0
    while label := _LABEL.search(text, position):
        position = label.end()
        if (after := _AFTER_LABEL.match(text, position)) and (secret := _secret(text, label, after)):
            yield secret
            position = secret[1]


def _secret(text: str, label: re.Match[str], after: re.Match[str]) -> Span | None:
    kind, link = label.lastgroup, after["link"].strip()
    if kind == "pass" and not link and not _is_preceded(_USER_BEFORE, text, label):
        return None  # the verb
    if after["word"]:
        return _unquoted_secret(text, label, after)
    is_plain = link and not after["far"]
    if after["spoken"]:
        return after.span("spoken") if kind in ("password", "code") and is_plain else None
    is_secret = (kind == "password" and is_plain) or _looks_secret(after["quoted"], kind, after)
    return after.span("quoted") if is_secret else None


def _unquoted_secret(text: str, label: re.Match[str], after: re.Match[str]) -> Span | None:
    kind, link, word, start = label.lastgroup, after["link"].strip(), after["word"], after.start("word")
    if _is_in_link(text, label.start()):
        if link != "=":
            return None
        word = word.partition("&")[0]
    word = word.partition("</")[0].rstrip(".,;:)?\"'`")
    end = start + len(word)
    if len(word) == MAX_CHECKED and _looks_secret(word, kind, after) and (rest := _RUN.match(text, end)):
        return start, rest.end()
    if (not after["link"] and label[0].isascii()) or _QUANTITY.match(text, start):  # "password123" is one word
        return None
    return (start, end) if _looks_secret(word, kind, after) or _is_plain_password(text, label, after, word) else None


def _is_plain_password(text: str, label: re.Match[str], after: re.Match[str], word: str) -> bool:
    """Whether a word that does not look like a secret is introduced as one all the same."""
    link = after["link"].strip()
    if label.lastgroup != "password" or not link or link.endswith("to") or after["far"]:
        return False
    if len(word) <= 3 or values.is_remark(word) or values.is_never_secret(word):
        return False
    if link in ("=", ">"):
        return True
    if not _CLAUSE_ENDS.match(text, after.start("word") + len(word)) or _is_preceded(_TASK_BEFORE, text, label):
        return False
    return link.endswith((":", "：", ":*", "=")) or not values.is_english(word)


def _looks_secret(word: str, kind: str | None, after: re.Match[str]) -> bool:
    """The everyday words "pass", "key" and "token" need more of a value than "password" does."""
    link, far = after["link"].strip(), after["far"]
    if kind == "code":
        return word.isdigit() and len(word) >= (3 if link else 4) and not far
    if kind is None:
        return len(word) >= (10 if link and not far else 20) and values.looks_random(word)
    if kind == "pass" or far:
        return values.mixes_letters_and_digits(word)
    return values.looks_like_password(word)


def _is_preceded(pattern: re.Pattern[str], text: str, label: re.Match[str]) -> bool:
    return pattern.search(text, max(0, label.start() - 60), label.start()) is not None


def _is_in_link(text: str, at: int) -> bool:
    before = re.split(r"[^!-~]", text[max(0, at - 200) : at])[-1]
    return "://" in before or before.endswith("&")
