"""The words of an action, without who asked, how nicely, or by when."""

import re

from agent.language.clauses import Clause
from agent.language.lexicon import lexicon
from agent.language.references import references_in
from agent.language.script import simplified
from agent.language.tokens import HAN, LINK, WHEN

POINTER = re.compile(
    r"\b(?:(?:that|this) one|(?-i:[Ii]t)|them|ones?(?=$| together| up)|both(?=$| (?:to|for|in|on|up|out|\w+ed)\b)"
    r"|(?:that|this|those|these)(?=$| (?:to|for|in|on|up|out|off|with|over|and|from|into|as|at|back|down|again)\b))\b",
    re.IGNORECASE,
)
_COUNTED = re.compile(r"(?:[\d一二两三四五六七八九十百千万几半下] ?|(?=新的|[些点]))(\D|新的)$")
_NEXT_CLAUSE = re.compile(" (?:and|before|after) ")
_INSIDE_EDGES = re.compile(r"[^\w\"“「《`#$£€]*+(.*[\w\"”」》`%)）+]|)")  # less the punctuation at either end
_SPACE_IN_CHINESE = re.compile(rf"(?<=[{HAN}]) (?=[{HAN}])")


def points_back(action: str) -> bool:
    """Chinese leaves the object out where English says "it": 再订十箱, "order ten more boxes"."""
    counted = _COUNTED.search(simplified(action[-3:]))
    return has_pointer(action) or (counted is not None and counted[1] in lexicon().words["measure"])


def has_pointer(action: str) -> bool:
    """An "it" late in the action stands for something earlier in it: "put a box out and mark it"."""
    found = POINTER.search(action)
    before = action[: found.start()] if found else ""
    return found is not None and not (_NEXT_CLAUSE.search(before) and before.count(" ") > 3)


def tidy(clause: Clause, start: int, end: int) -> str:
    """These words of the clause, less deadlines, links and closing courtesies. A link to a ticket becomes its key."""
    pieces, first = [], start
    for position in range(start, end) if WHEN in clause.labels or LINK in clause.labels else ():
        if clause.key(position) in (WHEN, LINK) and position >= first and not _describes(clause, position):
            if reference := next(references_in(clause.words(position, position + 1)), None):
                pieces += [clause.words(first, position), reference.label]
            else:
                pieces.append(clause.words(first, clause.trim(first, position, "<preposition>", "later")))
            first = clause.skip(position + 1, "<after_when>", "time")  # "by lunch time"
    pieces.append(clause.words(first, _last_word(clause, first, end)))
    joined = " ".join(" ".join(pieces).replace("@", "").replace("*", "").split())
    inside = _INSIDE_EDGES.match(_SPACE_IN_CHINESE.sub("", joined))
    return inside[1] if inside else ""


def noun_phrase(clause: Clause, start: int, end: int) -> str:
    """Tidied, and without the capital that it had only for opening a sentence."""
    words = tidy(clause, start, end)
    return words[:1].lower() + words[1:] if clause.after(start, "<determiner>") else words


def _last_word(clause: Clause, start: int, end: int) -> int:
    """The "is" of "find out how hard it is" does not dangle."""
    end = clause.trim(start, end, "<polite>")
    if clause.key(end - 1) == "is" and clause.find("how", "what", "who", "where", start=start, end=end):
        return end
    return clause.trim(start, end, "<polite>", "<dangling>")


def _describes(clause: Clause, position: int) -> bool:
    """In "Friday's delivery" and 周五的货, the day is part of the name."""
    return clause.key(position + 1) in ("'s", "的")
