"""Finds the headings of a stand-up: "Yesterday:", "*What will you do today?*", "B:", 【今日计划】."""

import re
from dataclasses import dataclass, replace

from domain.frames import Section

_BEFORE = r"yesterday|y'?day|yest|last (?:week|(?:working )?day|\w{3,6}day)|since (?:the )?last [\w-]{1,12}"
_NOW = r"today|tdy|this week|now"
_LATER = r"tomorrow|next week"
_OBSTACLE = (
    r"(?:blockers?|blocks|blocked(?: on| by)?|impediments?|obstacles?|roadblocks?|risks?|issues|problems|challenges"
    r"|help needed|needs? help)"
)
_QUESTION = r"[^?:\n]{0,50}"
_WORK = "(?:工作|任务|事项|内容|情况)?"
_CHINESE_OBSTACLE = "(?:风险点?|阻塞[点项]?|阻碍|障碍|卡点|困难|问题|需要?的?(?:协助|协调|帮助|支持)|求助)"

# In each, the first alternative that is followed by a heading's punctuation counts.
_WORDS = {
    "blockers": (
        rf"(?:any |my |current )?{_OBSTACLE}(?: ?(?:/|&|and|or|,) ?(?:{_OBSTACLE}|questions|concerns)){{0,2}}"
        rf"|(?:what|any|are|is|do){_QUESTION}(?:block|imped|obstacle|in (?:your|my|the) way|stuck|need help){_QUESTION}"
        rf"|(?:有什么|有无|有没有|当前|目前|存在的?|遇到的?|遇到了?什么)?{_CHINESE_OBSTACLE}"
        rf"(?:[/、与和及或]?{_CHINESE_OBSTACLE}){{0,2}}(?:事项|吗)?"
    ),
    "done": (
        rf"(?:done|completed|finished|shipped|accomplished|accomplishments)(?: (?:{_BEFORE}|{_NOW}))?"
        rf"|what (?:did|have) (?:you|i) (?:complete|finish|accomplish|get done|ship){_QUESTION}"
        rf"|(?:(?:昨[天日]|今[天日]|[上本]周)已?|已)?完成(?:了什么|的)?{_WORK}"
    ),
    "past": (
        rf"(?:{_BEFORE})(?:'s (?:work|progress|update))?|did|progress|previously"
        rf"|what (?:did (?:you|i)|have (?:you|i)|i did|i worked on|i've done)(?: {_QUESTION})?"
        rf"|你?(?:昨[天日]|上周[一二三四五]?)你?(?:都?做了(?:什么|啥|哪些)|进展|总结)?{_WORK}"
        r"|(?:今[天日]|本周)(?:进展|总结)|进展"
    ),
    "weekday": "(?:mon|tues|wednes|thurs|fri)day|fri|周[一二三四五]",
    "today": rf"(?:{_NOW})|(?:今[天日]|本周){_WORK}",
    "later": rf"(?:{_LATER})|(?:明[天日]|下周){_WORK}",
    "plan": (
        rf"(?:(?:{_NOW}|{_LATER})(?:'s)? )?(?:plans?|planned|goals?|focus|priorities)(?: for (?:{_NOW}|{_LATER}))?"
        r"|doing(?: today)?|will do|to[- ]?dos?|next(?: up)?|up next|in progress|working on|wip"
        rf"|what(?:'s| is) (?:next|(?:your|the) (?:plan|focus)|planned|on your plate){_QUESTION}"
        rf"|what (?:will (?:you|i)|are you|am i|do you (?:plan|intend)|i'm|i'll|i am|i will|i plan) {_QUESTION}"
        rf"|你?(?:今[天日]|明[天日]|[本下]周)你?(?:工作)?(?:计划|安排|待办|目标|要|打算|准备)?(?:做(?:什么|啥|哪些)?)?{_WORK}"
        "|计划|待办|进行中|正在做|下一步|接下来"
    ),
    "other": r"notes?|fyi|p\.?s\.?|questions?|other|misc|mood|kudos|shout-?outs?|links?|备注|其他|其它|心得",
}
_SECTIONS = {
    "done": Section.DONE,
    "past": Section.PAST,
    "weekday": Section.PAST,
    "blockers": Section.BLOCKERS,
    "other": None,
    **dict.fromkeys(("today", "later", "plan"), Section.PLAN),
}
_LETTERS = {"y": "past", "t": "today", "b": "blockers"}

# Bullets, numbering, emoji and marks of emphasis. Not ">": a quoted stand-up is somebody else's.
ORNAMENT = r"(?::[a-z0-9_+-]{1,30}:|\d{1,2}[.)、](?!\d)|[一二三四五]、|[①-⑩]|\d\ufe0f?\u20e3|[^\w\n>@\"“「《`]|_)"
_DECORATION = ORNAMENT + "{0,12}"
_ANY = "|".join(f"(?P<{kind}>{words})" for kind, words in _WORDS.items())
_AFTER = r"(?: ?\([^()\n]{1,24}\))?(?:[^\w\n:?】\]]|_){0,6}?"
_CLOSER = r"(?P<closer>[:?】\]]{1,2}[*_]{0,2}|[*_] | [-–—] |\r?$)"
_MARKED = re.compile(
    rf"(?:^(?P<opening>{_DECORATION})|(?<=[ .;,|。*])[*_【]{{0,2}})"
    rf"(?:{_ANY}|(?P<letter>[ytb])(?=\*?(?::| -))){_AFTER}{_CLOSER}",
    re.MULTILINE,
)
# A stand-up in running text: "Yesterday I sent the budget. Today I'm writing the guide. No blockers."
_UNMARKED = re.compile(
    rf"(?:^{_DECORATION}|(?<=[.;,!。 ]))(?:(?P<past>(?<!\w )yesterday\b|昨[天日])"
    r"|(?P<today>(?:(?<!\w )|and )today\b|今[天日])"
    rf"|(?P<blockers>(?=no (?:blockers?|impediments)|(?:暂?无|没有?)(?:风险|阻塞|卡点)"
    r"|(?:i'm |i am )?blocked (?:on|by) )|blockers?:|风险|阻塞|卡点))[,: 是]*",
    re.MULTILINE,
)
_HINT = re.compile(r"[:?\n】\]*]| [-–—] |block|风险|阻塞|卡点")
_SUB_ITEM = re.compile(r"\n(?:[ \t]|◦)")
_TELLING = re.compile(r"day|week|[天日周]|block|done|阻塞|完成|\b[ytb]\b")
_NAMES_A_DAY = re.compile("day|week|[天日周]")


@dataclass(frozen=True, slots=True)
class Heading:
    start: int
    end: int
    section: Section | None  # None for "Notes:" and the like


def headings_in(text: str) -> list[Heading]:
    """The headings of normalised text, if it is a stand-up. That takes two kinds of section, or three if unmarked."""
    if not _HINT.search(text):
        return []
    if _kinds(marked := _marked(text)) == 3:
        return marked
    if _kinds(unmarked := _unmarked(text)) == 3:
        return unmarked
    # "Issues:" and "Plan:" alone head many other kinds of message.
    is_telling = any(_TELLING.search(text, heading.start, heading.end) for heading in marked)
    return marked if _kinds(marked) == 2 and is_telling else []


def _marked(text: str) -> list[Heading]:
    found: list[tuple[str, Heading]] = []
    for match in _MARKED.finditer(text):
        kind = _LETTERS.get(match["letter"]) or next(kind for kind in _WORDS if match[kind])
        follows_heading = bool(found) and "\n" not in text[max(found[-1][1].end, match.start() - 300) : match.start()]
        if _is_heading(match, follows_heading=follows_heading):
            is_later = kind == "plan" and re.search("tomorrow|next week|明[天日]|下周", match[0])
            found.append(("later plan" if is_later else kind, Heading(*match.span(), _SECTIONS[kind])))
    # After a weekend, "Friday" stands for yesterday. Elsewhere a weekday is a deadline.
    is_yesterday = len(found) > 1 and found[1][0] == "today"
    found = [pair for at, pair in enumerate(found) if pair[0] != "weekday" or (at == 0 and is_yesterday)]
    kinds = {kind for kind, _ in found}
    # In a report at the day's end, "Today" is what has been done.
    looks_back = kinds.isdisjoint(("past", "done", "weekday")) and (
        "later plan" in kinds or kinds >= {"later", "blockers"}
    )
    return [
        replace(heading, section=Section.PAST) if looks_back and kind == "today" else heading for kind, heading in found
    ]


def _is_heading(match: re.Match[str], *, follows_heading: bool) -> bool:
    text, closer = match.string, match["closer"].strip()
    if match["opening"] is None:  # inside a line
        after_sentence = text[max(0, match.start() - 2) : match.start()].rstrip().endswith(tuple(".;|。:!"))
        is_marked = ":" in closer or "】" in closer or (closer == "?" and " " in match[0].strip())
        return is_marked and (after_sentence or (follows_heading and not match["other"]))
    is_bullet = match["opening"].strip() in ("-", "•", "◦") and closer in ("", "-")
    # "- done" under an item is its state.
    return not is_bullet or bool(_NAMES_A_DAY.search(match[0]) or _SUB_ITEM.match(text, match.end()))


def _unmarked(text: str) -> list[Heading]:
    return [Heading(*match.span(), _SECTIONS[match.lastgroup or ""]) for match in _UNMARKED.finditer(text)]


def _kinds(headings: list[Heading]) -> int:
    return len({Section.PAST if each.section is Section.DONE else each.section for each in headings} - {None})
