"""Hides passwords, keys, tokens and card numbers. Every pattern is bounded or possessive, so the time is linear."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace

from agent.perception.secret_labels import Span, labelled_secrets
from domain.events import Attachment, Event
from domain.media import Passage
from domain.requests import Request

MASK = "•••••"

# Most messages hold none of these, and are spared the rest. The shortest token of `_BY_SHAPE` has 16 characters.
_MAY_HOLD_SECRET = re.compile(
    r"pass|pw|pin|cv[vc]|otp|code|key|secret|token|identified|://| -[pua]| --user|[码碼令钥鑰杖]|\d{4}|[!-~]{16}"
)

_BY_SHAPE = re.compile(
    r"""(?<![\w-])(?P<token>
          (?:xox[a-z]|xapp|glpat|pypi|sk)-(?=[\w-]{0,60}\d)(?:(?<!sk-)|(?=[\w-]{0,40}[A-Za-z0-9]{16}))[\w-]{16,}+
        | (?:gh[pousr]|github_pat|lin_(?:api|oauth)|hf|npm|whsec|[sr]k_(?:live|test))_(?=\w{0,60}[\dA-Z])\w{20,}+
        | (?:AKIA|ASIA)[A-Z0-9]{16}\b | (?:AIza|AKID)[\w-]{30,}+ | LTAI[A-Za-z0-9]{12,}+
        | AT(?:[AC]TT|BB(?=\w{0,40}\d))[\w=-]{24,}+
        | (?:eyJ[\w-]{8,}+|SG)\.[\w-]{8,}+\.[\w-]{8,}+
        | (?:bot)?\d{6,12}:AA[\w-]{30,}+ )
      | (?:[Bb]earer|Authorization:[ ]Basic)[ ](?P<header>(?=[\w.+/=-]{0,40}[\d=])[\w.+/=-]{16,}+)
      | ://[^\s/:@]{0,100}+:(?P<login>[^\s/]{1,200})@
      | (?:hooks\.slack\.com/(?:services|workflows|triggers)|/api/webhooks|/bot/v2/hook)/(?P<hook>[\w/-]{16,}+)
      | [?&](?i:sig|signature|x-amz-signature|auth)=(?P<signature>[\w%.+/=-]{16,}+)
      | (?P<pem>-----BEGIN[A-Z ]{0,20}PRIVATE[ ]KEY(?s:.*?)(?:-----END[A-Z ]{0,40}-{0,5}|\Z))""",
    re.VERBOSE | re.ASCII,
)
# Options with their values, and addresses. Plain words end a command, and so does a semicolon.
_ARGUMENTS = r"(?>[ ](?:-[^\s;]{1,200}+(?:[ ][^\s;|&-][^\s;]{0,200}+)?|(?=[\w:-]{0,60}+[./]\S)[^\s;]{1,200}+)){0,12}?"
# Programs that take a password without the word. To most others, -p is a port or a folder's parents.
_IN_COMMAND = re.compile(
    rf"""\b(?: (?:mysql|mariadb)[a-z-]{{0,6}}+{_ARGUMENTS}[ ]-p
          | (?:sshpass|mongo[a-z]{{0,7}}+|(?:docker|podman|az|oc)[ ]login){_ARGUMENTS}[ ]-p[ ]?
          | redis-cli{_ARGUMENTS}[ ]-a[ ]
          | curl{_ARGUMENTS}[ ](?:-u[ ]?|--user[ ])["']?[^\s:]{{0,100}}+:
          | (?i:identified(?:[ ]with[ ]\w{{1,40}}+)?[ ]by[ ])(?=["']) )
        ["']?(?![$<])(?P<value>(?<=["'])[^"'\n]{{1,200}}+(?=["']) | (?:(?!["'`])[!-~])++)""",
    re.VERBOSE | re.ASCII,
)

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
    shaped = (found.span(found.lastgroup or 0) for shape in (_BY_SHAPE, _IN_COMMAND) for found in shape.finditer(text))
    joined: list[Span] = []
    for start, end in sorted((*shaped, *labelled_secrets(text), *_cards(text))):
        if joined and start <= joined[-1][1]:
            start, earlier_end = joined.pop()
            end = max(end, earlier_end)
        joined.append((start, end))
    return joined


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
