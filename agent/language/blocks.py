"""Reads that work is held up and why, or that it no longer is: "blocked on the sales figures", 卡在法务审批."""

import re
from dataclasses import dataclass

from agent.language.script import normalised
from domain.excerpts import closed, shortened
from domain.todos import MAX_BLOCKER

_NO_BLOCKER = re.compile(
    r"(?:(?:currently|still) )?(?:none|no|nope|nothing|nil|n/?a|all (?:good|clear)|not really|zero|0|not blocked|clear)"
    r"(?: (?:major|new|big|real))?(?: (?:blockers?|impediments?|issues?|risks?|blocking(?: me)?))?"
    r"(?: (?:so far|yet|today|for now|right now|at the moment|atm|currently|here|really|at present|for me"
    r"|from me|to report|thanks|that i know of))*"
    r"|(?:目前|暂时|当前)?(?:暂?无|没有?|木有|沒)(?:明显|什么)?(?:风险|阻塞|阻碍|卡点|问题|困难)?了?|一切(?:正常|顺利)|正常|"
)
_ENDED = re.compile(
    r"\b(?:unblocked|(?:no longer|not) (?:blocked|stuck|waiting)"
    r"|block(?:er)? (?:is |was |has been )?(?:gone|cleared|resolved|lifted|removed))\b"
    r"|不(?:再)?(?:卡|阻塞|受阻)了|不再(?:阻塞|受阻)|(?:阻塞|卡点|风险)已?经?(?:解除|解决|消除)|解除阻塞"
)
_REASON = r"[^.;!?。\n]{0,200}(?:\.\w[^.;!?。\n]{0,100})?"
_OUTRIGHT = re.compile(
    rf"\b(?:(?:blocked|stuck|held up|on hold|stalled)(?: (?:on|by|at|with|because(?: of)?|due to)\b|:|,| [-–—]"
    rf"|(?= (?:until|till|waiting|pending)\b)|(?=[.!]|$))|blocker(?::| is\b))(?P<english>{_REASON})"
    rf"|被(?P<by>[^,。;\n]{{1,30}}?)(?:卡住|卡着|阻塞|挡住)"
    rf"|(?:卡在|阻塞在|受阻于|卡住了?|卡着|受阻|被卡了?|阻塞了|卡点[是:])[,: ]?(?:因为)?(?P<chinese>{_REASON})"
)
_WAITING = re.compile(
    rf"\b(?P<reason>(?:waiting (?:on|for)|(?:can't|cannot|can not) [^.;!?,\n]{{1,60}} (?:until|till|without)) "
    rf"{_REASON})|(?P<chinese>(?:[还正]?在等|[要得]?等(?=[^。;\n]{{1,30}}才[能可]))[^,。;!?\n]{{1,60}})"
)
_NOT_NOW = re.compile(
    r"\b(?:was|were|if|unless|when|whenever|might|may|could|would|not|never|nobody|anyone|are you|in case)\b"
    r"[^.;!?,\n]{0,20}\Z|n't [^.;!?,\n]{0,12}\Z|(?:如果|要是|万一|之前|没有?|不会|可能|别)[^,。;\n]{0,10}\Z"
)
_CONSEQUENCE = re.compile(
    r",? (?:so|but|will|i'll|can|could|sorry)\b.*|, .*|,.*[^\x00-\x7f].*|(?:那边|那里|这里|上)?了?\W*$"
)


@dataclass(frozen=True, slots=True)
class Block:
    start: int  # of the words that say so
    reason: str  # as written; empty if none is given
    is_outright: bool  # "blocked", and not only "waiting for"


def names_no_blocker(text: str) -> bool:
    """Whether the answer to "Any blockers?" is no: "none", "nothing so far", 暂无, a dash."""
    answer, _, remark = normalised(text[:MAX_BLOCKER]).partition(",")
    if _OUTRIGHT.search(remark) or _WAITING.search(remark):
        return False
    words = re.sub(r":[a-z0-9_+-]{1,30}:|[^\w/ ]|_", " ", answer)
    return _NO_BLOCKER.fullmatch(" ".join(words.split()).strip("/")) is not None


def end_of_block_in(text: str) -> int | None:
    """Where the text says that a block is over."""
    plain = normalised(text)
    return next((found.start() for found in _ENDED.finditer(plain) if _is_stated(found)), None)


def block_in(text: str) -> Block | None:
    plain = normalised(text)
    for pattern in (_OUTRIGHT, _WAITING):
        for found in filter(_is_stated, pattern.finditer(plain)):
            start, end = found.span(found.lastgroup or 0)
            consequence = _CONSEQUENCE.search(plain, start, end)
            reason = text[start : consequence.start() if consequence else end]
            if not (reason.strip() and names_no_blocker(reason)):
                return Block(found.start(), as_reason(reason), is_outright=pattern is _OUTRIGHT)
    return None


def as_reason(words: str) -> str:
    reason = " ".join(words.split()).strip(" .,;:!*_-–—。，；：！")
    return shortened(closed(reason), MAX_BLOCKER)


def _is_stated(found: re.Match[str]) -> bool:
    """Not asked, supposed, denied or remembered."""
    text = found.string
    is_asked = re.compile(r"[^.;!。,\n]{0,60}?(?:\?|吗)").match(text, found.start())
    return not is_asked and not _NOT_NOW.search(text, max(0, found.start() - 30), found.start())
