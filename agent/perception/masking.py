"""Hides passwords, keys, tokens and card numbers. Every pattern is bounded or possessive, so the time is linear."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace

from domain.events import Attachment, Event
from domain.media import Passage
from domain.requests import Request

MASK = "•••••"
MAX_CHECKED = 200  # characters of a value; a longer one is checked by these, and masked to its end

Span = tuple[int, int]

_PASSWORD = r"pass(?:word|wd|code|phrase)|pwd?|密[码碼]|口令"
_CODE = (
    r"pin(?:[ ]?(?:code|[码碼]))?|cv[vc]2?|otp|(?:verification|security|door|access|2fa)[ ]code"
    r"|[验驗][证證][码碼]|安全[码碼]"
)
_KEY = r"(?:api|access|secret|private)?key|(?:client|app)?secret|(?:access|auth)?token|[密秘私金][钥鑰]|令牌|[权權]杖"

# Most messages hold none of these, and are spared the rest.
_MAY_HOLD_SECRET = re.compile(r"pass|pw|pin|cv[vc]|otp|code|key|secret|token|://|[码碼令钥鑰杖]|\d{4}|[!-~]{20}")

_BY_SHAPE = re.compile(
    r"""(?<![\w-])(?P<token>
          (?:xox[a-z]|xapp|glpat|pypi|sk)-(?=[\w-]{0,60}\d)(?:(?<!sk-)|(?=[\w-]{0,40}[A-Za-z0-9]{16}))[\w-]{16,}+
        | (?:gh[pousr]|github_pat|lin_(?:api|oauth)|hf|npm|whsec|[sr]k_(?:live|test))_(?=\w{0,60}[\dA-Z])\w{20,}+
        | (?:AKIA|ASIA)[A-Z0-9]{16}\b | (?:AIza|AKID)[\w-]{30,}+ | LTAI[A-Za-z0-9]{12,}+ | ATATT[\w=-]{30,}+
        | (?:eyJ[\w-]{8,}+|SG)\.[\w-]{8,}+\.[\w-]{8,}+
        | (?:bot)?\d{6,12}:AA[\w-]{30,}+ )
      | (?:[Bb]earer|Authorization:[ ]Basic)[ ](?P<header>(?=[\w.+/=-]{0,40}[\d=])[\w.+/=-]{16,}+)
      | ://[^\s/:@]{0,100}+:(?P<login>[^\s/]{1,200})@
      | (?:hooks\.slack\.com/(?:services|workflows|triggers)|/api/webhooks|/bot/v2/hook)/(?P<hook>[\w/-]{16,}+)
      | [?&](?i:sig|signature|x-amz-signature|auth)=(?P<signature>[\w%.+/=-]{16,}+)
      | (?P<pem>-----BEGIN[A-Z ]{0,20}PRIVATE[ ]KEY(?s:.*?)(?:-----END[A-Z ]{0,40}-{0,5}|\Z))""",
    re.VERBOSE | re.ASCII,
)

_DIGIT_WORD = r"(?:zero|oh|one|two|three|four|five|six|seven|eight|nine|[零〇一幺二三四五六七八九]|\d(?=[ ,]))"
_LABEL = re.compile(
    rf"(?:(?<![a-z])|(?![a-z]))(?:(?P<password>{_PASSWORD})|(?P<code>{_CODE})|{_KEY})(?![a-z])",
    re.VERBOSE | re.IGNORECASE,
)
_AFTER_LABEL = re.compile(
    rf"""["'*`]?
      (?P<of>[ ](?:for|to|on|of)(?:[ ][a-z0-9.'-]{{1,30}}+){{1,4}}?(?=[ ]?[:：=]|[ ](?:is|was)\b))?
      (?P<link>[ ]{{0,4}}[:：=][*]?\s{{0,4}}+
        | (?:'s|[ ](?:is|was|(?:(?:has[ ]been|is|was)[ ])?(?:(?:changed|set|reset)[ ])?to))(?:[ ](?:now|still))?[:,]?[ ]
        | [ ]?(?:[就还還已]|[现現]在|已[经經])?(?:[是为為]|(?:改|[换換]|[设設]置?|重置)[成为為])了?[:：,，]?[ ]?
        | [ ]-[ ] | [ ]? )
      (?: ["“「'‘`](?P<quoted>[^"”」'’`\n]{{3,200}}+)["”」'’`]
        | (?P<spoken>{_DIGIT_WORD}(?:[ ,-]{{0,2}}{_DIGIT_WORD}){{2,30}}(?:[ ,]{{1,2}}\d)?)(?![a-z0-9])
        | (?P<word>[!-~]{{3,{MAX_CHECKED}}}+) )""",
    re.VERBOSE | re.IGNORECASE,
)
_NO_SECRET = re.compile(
    r"""(?:@[a-z]+|https?://.*|[\w.+-]{1,64}@[\w-]+\.[a-z.]+|\$\{?[a-z_]+\}?|<[\w-]+>|:[\w+-]+:|\#\d+|(?-i:[A-Z]{1,8})-\d+
      | \d{4}-\d\d-\d\d | \d\d?[/.:-]\d\d?(?:[/.-]\d+)?(?:[ap]m)? | \d{1,3}[+%]?(?:-?[a-z]{1,10})? | v?\d+(?:\.\d+)+
      | [\w/.-]+\.(?:py|js|ts|md|txt|json|ya?ml|toml|env|pem|pdf|docx?|xlsx?|png)
      | (?:1password|lastpass|bitwarden|keepass|oauth2?|base64|sha-?\d+|ed25519)(?:-[a-z]+)?)""",
    re.VERBOSE | re.IGNORECASE,
)
# What people say about a password, rather than give as one.
_REMARK = re.compile(
    r"""[a-z]+(?:ed|ing|ly|ble|ory)|(?:in)?(?:correct|valid|secure)|wrong|right|fine|okay|good|bad|weak|strong|short|long
      |new|old|same|different|blank|empty|gone|lost|broken|reset|set|sent|done|ready|due|here|there|above|below|unknown
      |optional|secret|private|public|safe|hidden|visible|easy|hard|simple|stale|what|which|where|this|that|not|none|null
      |yes|mine|yours|his|hers|theirs|ours|tbd|todo|next|again|now|today|tomorrow|tonight|[a-z]{3,6}day|default|temporary""",
    re.VERBOSE,
)
# In "reset the password: Priya", a plain word is who does it.
_TASK_BEFORE = re.compile(
    r"(?:\b(?:reset|change|update|rotate|fix)(?: [\w']+){0,3} |(?:重置|改|更新|更[换換])\w{0,6})$", re.I
)
_RUN = re.compile(r"[!-~]*")
_CLAUSE_ENDS = re.compile(r"[ ]{0,3}(?:$|[\n，。！；）])")

_CARD = re.compile(
    r"(?<![A-Za-z\d+/_-])(?<!\d\.)(?:\d{14,19}+|\d{4}(?:,? |-)\d{6}(?:,? |-)\d{4,5}+"
    r"|(?P<sixteen>\d{4}(?:(?:[,.]?[ \xa0\u3000]{1,2}|-)\d{4}){3})(?:[ -]\d{3})?)(?![A-Za-z\d]|\.\d)"
)
_ISSUER_PREFIX = re.compile(r"(?:4\d|5[1-5]|2[2-7]|35|6[0245])\d{14}|3[47]\d{13}|3[068]\d{12}|62\d{15,17}|4\d{18}")
_OTHER_NUMBER = re.compile(
    r"(?:\b(?:order|tracking|invoice|ticket|ref|reference|serial|imei|id)\b|[订訂运運][单單]|[单單编編][号號]|流水)"
    r"(?:[ :：#=.是为為号號]|number|no|is){0,6}$|(?<!card)(?<!card )#$",
    re.IGNORECASE,
)
_FILE_TOKEN = re.compile(r"[?&]t=xox[\w-]*+$")  # in a Slack export, on every file's link


def masked(text: str) -> str:
    return _mask_spans(text, _secret_spans(text))


def masked_event(event: Event) -> Event:
    text, links = masked(event.text), tuple(map(masked, event.links))
    files = tuple(map(_masked_file, event.attachments))
    tasks = tuple(replace(task, text=masked(task.text), heading=masked(task.heading)) for task in event.tasks)
    if (text, links, files, tasks) == (event.text, event.links, event.attachments, event.tasks):
        return event
    mentions = tuple(m for m in event.mentions if m.text in text or m.text not in event.text)
    return replace(event, text=text, links=links, mentions=mentions, attachments=files, tasks=tasks)


def masked_request(request: Request) -> Request:
    parent = request.parent and masked_event(request.parent)
    return replace(request, event=masked_event(request.event), text=masked(request.text), parent=parent)


def masked_passages(passages: Sequence[Passage]) -> list[Passage]:
    """Masks passages as one text: on a screenshot, "Password:" and what follows it may be two passages."""
    whole = "\n".join(passage.text for passage in passages)
    pending = _secret_spans(whole)[::-1]
    result, start = [], 0
    for passage in passages:
        end, within = start + len(passage.text), []
        while pending and pending[-1][0] < end:
            first, last = pending.pop()
            within.append((first - start, min(last, end) - start))
            if last > end + 1:
                pending.append((end + 1, last))
        result.append(replace(passage, text=_mask_spans(passage.text, within)))
        start = end + 1
    return result


def _masked_file(file: Attachment) -> Attachment:
    source, transcript = file.source and _FILE_TOKEN.sub("", file.source), file.transcript and masked(file.transcript)
    return replace(file, name=masked(file.name), source=source, transcript=transcript)


def _mask_spans(text: str, spans: Sequence[Span]) -> str:
    kept, position = [], 0
    for start, end in spans:
        kept.append(text[position:start])
        position = end
    return MASK.join([*kept, text[position:]])


def _secret_spans(text: str) -> list[Span]:
    """The positions of the secrets in the text, in order and without overlaps."""
    if not _MAY_HOLD_SECRET.search(text.lower()):
        return []
    shaped = (found.span(found.lastgroup or 0) for found in _BY_SHAPE.finditer(text))
    joined: list[Span] = []
    for start, end in sorted((*shaped, *_labelled(text), *_cards(text))):
        if joined and start <= joined[-1][1]:
            start, earlier_end = joined.pop()
            end = max(end, earlier_end)
        joined.append((start, end))
    return joined


def _labelled(text: str) -> Iterator[Span]:
    position = 0
    while label := _LABEL.search(text, position):
        position = label.end()
        if (after := _AFTER_LABEL.match(text, position)) and (secret := _value(text, label, after)):
            yield secret
            position = secret[1]


def _value(text: str, label: re.Match[str], after: re.Match[str]) -> Span | None:
    """The span after a label like "password", if secret. "Key" and "token" are everyday words: they need a long one."""
    kind, link = label.lastgroup, after["link"].strip()
    if after["spoken"]:
        return after.span("spoken") if kind and link else None
    if after["quoted"]:
        is_secret = (kind == "password" and link) or _looks_secret(after["quoted"], kind, link)
        return after.span("quoted") if is_secret else None
    word = after["word"]
    if _is_in_link(text, label.start()):
        if link != "=":
            return None
        word = word.partition("&")[0]
    word = word.rstrip(".,;:)?\"'`")
    start, end = after.start("word"), after.start("word") + len(word)
    if len(word) == MAX_CHECKED and (rest := _RUN.match(text, end)) and _looks_secret(word, kind, link):
        return start, rest.end()
    if not after["link"] and label[0].isascii():  # "password123" or "pw/reset" is one word
        return None
    ends_clause = text[end : end + 1] in (".", ",", ";") or _CLAUSE_ENDS.match(text, end)
    is_bare_password = kind == "password" and link and (ends_clause or link == "=") and not link.endswith("to")
    is_task = link != "=" and _TASK_BEFORE.search(text, max(0, label.start() - 40), label.start())
    if is_bare_password and not is_task and len(word) > 3 and not _REMARK.fullmatch(word.lower().rstrip("!")):
        return None if _NO_SECRET.fullmatch(word) else (start, end)
    return (start, end) if _looks_secret(word, kind, link) else None


def _is_in_link(text: str, at: int) -> bool:
    before = re.split(r"[^!-~]", text[max(0, at - 200) : at])[-1]
    return "://" in before or before.endswith("&")


def _looks_secret(word: str, kind: str | None, link: str) -> bool:
    digits = sum(map(str.isdigit, word))
    if kind == "code":
        return digits >= (3 if link else 4) and word.isdigit()
    if " " in word or _NO_SECRET.fullmatch(word):
        return False
    if kind == "password":
        return len(word) >= 4 and bool(digits or re.search(r"[!@#$%^&*+=~][A-Za-z]|[a-z][A-Z]", word))
    runs = re.findall(r"[A-Za-z0-9]{8,}", word)
    is_random = any(re.search(r"\d[A-Za-z]|[a-z][A-Z]{2}", run) or run[-3:].isdigit() for run in runs)
    return is_random and not word.isdigit() and len(word) >= (10 if link else 20)


def _cards(text: str) -> Iterator[Span]:
    for found in _CARD.finditer(text):
        if _OTHER_NUMBER.search(text, max(0, found.start() - 40), found.start()):
            continue
        if _is_card(found[0]) or _is_card(found["sixteen"] or ""):  # three more digits may be its security code
            yield found.span()


def _is_card(written: str) -> bool:
    digits = [int(character) for character in written if character.isdecimal()]
    luhn = sum(digits[::-2]) + sum(sum(divmod(2 * digit, 10)) for digit in digits[-2::-2])
    return luhn % 10 == 0 and _ISSUER_PREFIX.fullmatch("".join(map(str, digits))) is not None
