"""Parses a reviewer's typed corrections, such as "drop 13 14, 7 to Priya, Friday". The words are in corrections.toml.

A message is a series of clauses. Each opens with a head, which names a kind of correction and its items. For an edit,
the value follows, up to the next head.
"""

import re
from collections.abc import Collection, Iterator
from dataclasses import dataclass
from functools import cache

from agent.language.data_files import load_toml
from agent.language.deadlines.english_words import MONTHS
from agent.language.script import normalised
from agent.perception.command_phrases import ISSUE, command_pattern, expanded
from agent.perception.correction_values import ValueReader, correction_pattern
from domain.corrections import Correction, CorrectionKind, Misreading, TypedCorrections
from domain.events import Event
from domain.people import Roster
from domain.teams import Team

MAX_LENGTH = 600

_EDITS = ("title", "owner", "due", "either", "bare")  # the heads that a value follows
_MONTH = rf"(?:{'|'.join(MONTHS)})(?![a-z])|月"
# "15 May" is a date, even if a colleague is called May.
_NUMBER = rf"(?:[tp] ?[-‐‑–]? ?|#|第)?[0-9]{{1,9}}(?![0-9a-z/%]|[.:][0-9]|-[0-9]+-| ?(?:{_MONTH}))[项条]?"
_AND = r"(?: ?, ?and | and | ?[&和跟与] ?)"
_EDGE = r"(?:(?<![a-z'])|(?![a-z']))"  # not inside a word
_GAP = r" *+:? *+"
_CLAUSE_END = re.compile(r"[,;。!\n]|\.(?![0-9a-z])|\Z")
_LINE_END = re.compile(r"[;\n]|\Z")
_BREAK = re.compile(r"[,。!]|\. | (?=and |then )| ++")
_QUOTED = re.compile(r"[\"“「『]([^\"”」』\n]*)[\"”」』]")
_ENDS_IN_MONTH = re.compile(rf"{_EDGE}(?:{_MONTH})\Z")
_QUESTION = re.compile(r"\?|[吗么呢]\W*\Z")


@dataclass(frozen=True, slots=True)
class _Head:
    name: str  # its table in corrections.toml; "bare" for a number that only its value follows, as in "7 Friday"
    items: tuple[str, ...]
    end: int
    verb_first: bool
    issue: str = ""  # as it was typed


def read_corrections(said: Event, team: Team, roster: Roster, listed: Collection[str]) -> TypedCorrections | None:
    """The corrections in a message, or None if it is an ordinary remark. `listed` are the ids that the card shows."""
    if len(said.text) > MAX_LENGTH:
        return None
    return _Parser(said, team, roster, listed).parse()


class _Parser:
    def __init__(self, said: Event, team: Team, roster: Roster, listed: Collection[str]) -> None:
        # Telegram and Slack leave their marks on an id that was copied from the card.
        unmarked = re.sub(r"(?i)[`*]([tp]-[0-9]+)[`*]", r"\1", said.text)
        self._text = "\n".join(" ".join(line.split()) for line in unmarked.splitlines())
        self._plain = normalised(self._text)
        self._values, self._listed = ValueReader(said, team, roster), listed
        self._has_tracker = team.tracker is not None
        self._corrections: list[Correction] = []
        self._misreadings: list[Misreading] = []
        self._is_meant = False  # some clause is clearly a correction, whether or not it could be read

    def parse(self) -> TypedCorrections | None:
        if re.fullmatch(rf"(?:{correction_pattern('incomplete')})[.。!]?", self._plain):
            return TypedCorrections((), Misreading("correction_incomplete", self._text))
        position = 0
        while (position := _after_filler(self._plain, position)) < len(self._plain):
            position = self._clause(position)
        if not self._is_meant:
            return None
        return TypedCorrections(tuple(self._corrections), next(iter(self._misreadings), None))

    def _clause(self, start: int) -> int:
        """Read the clause that starts here, and return its end."""
        head = self._head(start)
        if head is None or (head.name != "title" and _QUESTION.search(self._plain[start : self._stop(start)])):
            return self._skip(start)
        if head.name not in _EDITS:
            self._is_meant |= head.verb_first or self._is_listed(head)
            if _after_filler(self._plain, head.end) < self._stop(head.end) and not self._head_after(head.end):
                return self._skip(start)
            values = {"issue": head.issue} if head.issue else {}
            self._corrections.append(Correction(CorrectionKind(head.name), head.items, values))
            return head.end
        return self._rename(head, start) if head.name == "title" else self._edit(head, start)

    def _rename(self, head: _Head, start: int) -> int:
        self._is_meant |= head.verb_first or self._is_listed(head)
        if quoted := _QUOTED.match(self._text, head.end):
            title, end = quoted[1], quoted.end()
        else:
            end = self._value_end(head.end, is_title=True)
            title = self._text[head.end : end].rstrip(" ,.，。")
        if len(head.items) > 1 or not title:
            return self._skip(start)
        self._corrections.append(Correction(CorrectionKind.EDIT, head.items, {"title": title}))
        return end

    def _edit(self, head: _Head, start: int) -> int:
        end = self._value_end(head.end, is_title=False)
        values = self._values.read(self._text[head.end : end], head.name)
        if isinstance(values, Misreading):
            if not self._is_listed(head):
                return self._skip(start)
            self._misreadings.append(values)
        else:
            self._corrections.append(Correction(CorrectionKind.EDIT, head.items, values))
        self._is_meant |= head.name != "bare" or self._is_listed(head)
        return end

    def _skip(self, start: int) -> int:
        end = max(self._stop(start), start + 1)
        self._misreadings.append(Misreading("correction_unread", self._text[start:end]))
        return end

    def _stop(self, start: int) -> int:
        return next(_CLAUSE_END.finditer(self._plain, start)).start()

    def _is_listed(self, head: _Head) -> bool:
        return any(item in self._listed for item in head.items)

    def _value_end(self, start: int, *, is_title: bool) -> int:
        """Where a value ends: with its line, or where the next clause begins.

        A mere space may be inside a title or a date ("March 15"), so it ends only a value that is complete.
        """
        line_end = next(_LINE_END.finditer(self._plain, start)).start()
        for gap in _BREAK.finditer(self._plain, start, line_end):
            if (is_title and gap[0].isspace()) or not (head := self._head_after(gap.start())):
                continue
            if is_title and not (head.name != "bare" and self._is_listed(head)):
                continue
            value = slice(start, gap.start())
            follows_month = not head.verb_first and _ENDS_IN_MONTH.search(self._plain[value])
            if not gap[0].isspace() or (not follows_month and self._values.is_complete(self._text[value])):
                return gap.start()
        return line_end

    def _head_after(self, end: int) -> _Head | None:
        return self._head(_after_filler(self._plain, end))

    def _head(self, start: int) -> _Head | None:
        for name, verb_first, pattern in _heads(self._has_tracker):
            if not (found := pattern.match(self._plain, start)):
                continue
            if name == "bare" and not self._values.is_complete(self._text[found.end() : self._stop(found.end())]):
                return None
            items = tuple(self._items(found["items"], "P" if name == "take" else "T"))
            if name == "merge":
                return _Head(name, (*items, *self._items(found["into"], "T")), found.end(), verb_first)
            issue = self._text[slice(*found.span("issue"))].rstrip(",.;") if name == "link" else ""
            return _Head(name, tuple(dict.fromkeys(items)), found.end(), verb_first, issue)
        return None

    def _items(self, words: str, series: str) -> Iterator[str]:
        """The ids in a list of numbers and ranges. A range has its two ends, and what the card lists between them."""
        for one, other in re.findall(rf"({_NUMBER})(?: ?(?:{correction_pattern('range')}) ?({_NUMBER}))?", words):
            series = "P" if one.startswith("p") else "T" if one.startswith("t") else series
            low, high = sorted(int(re.sub("[^0-9]", "", end)) for end in (one, other or one))
            known = (int(item[2:]) for item in self._listed if item.startswith(series))
            yield from (f"{series}-{number}" for number in sorted({low, high, *(n for n in known if low < n < high)}))


def _after_filler(text: str, start: int) -> int:
    """The position after any punctuation, conjunctions and courtesies."""
    return next(_filler().finditer(text, start)).end()


@cache
def _filler() -> re.Pattern[str]:
    courtesies = "|".join(map(command_pattern, ("opening", "closing", "small_talk")))
    joiners = "and|then|also|but|然后|另外|还有|再"
    return re.compile(rf"(?:[ ,;.。!\n]|{_EDGE}(?:{joiners}|{courtesies}){_EDGE})*+")


@cache
def _heads(has_tracker: bool) -> tuple[tuple[str, bool, re.Pattern[str]], ...]:
    """Each head's name, whether it opens with its verb, and its pattern. The first to match counts."""
    span = rf"{_NUMBER}(?: ?(?:{correction_pattern('range')}) ?{_NUMBER})?"
    run = rf"{span}(?:(?: ?、 ?| ){span})*+"
    group = rf"{run}(?:{_AND}{run})*+"
    # After "drop 13", ", 14" is part of the list, but ", 7 to Priya" opens the next clause.
    alone = rf"(?= ?(?:[,;.。!\n]|\Z|(?:and|then|{command_pattern('closing')}){_EDGE}))"
    open_list = rf"{run}(?:{_AND}{run}(?:{alone}|(?={_AND})))*+(?: ?,(?: and)? ?{group}{alone})*+"
    closed_list = rf"{group}(?: ?, ?{group})*+"

    heads, tables = [], load_toml(__package__, "corrections")
    for name, phrases in tables["issues"].items() if has_tracker else ():
        for phrase in phrases:
            listed = open_list if phrase.endswith("{items}") else closed_list
            slots = {"items": f"(?P<items>{listed})", "item": f"(?P<items>{_NUMBER})", "issue": f"(?P<issue>{ISSUE})"}
            heads.append((name, True, re.compile(expanded(phrase, {}).format(**slots) + _EDGE)))
    for name, table in tables.items():
        if name in ("patterns", "issues"):
            continue
        before, after, between = (
            rf"(?:{table.get(key, '').replace(' ', ' *')}){_EDGE}{_GAP}" for key in ("before", "after", "between")
        )
        if name == "merge":
            first, into = f"(?P<items>{_NUMBER}) *", f"(?P<into>{_NUMBER})"
            patterns = f"{before}{first}{between}{into}", f"[把将]? *{first}{after}{into}"
        elif name not in _EDITS:
            patterns = f"{before}(?P<items>{open_list})", f"[把将]? *(?P<items>{closed_list}) *{after}"
        else:
            items = f"(?P<items>{_NUMBER if name == 'title' else closed_list}){_GAP}"
            patterns = f"{before}{items}{between}", f"[把将]? *{items}{after}"
        heads += [(name, True, re.compile(patterns[0])), (name, False, re.compile(patterns[1]))]
    return (*heads, ("bare", False, re.compile(f"(?P<items>{_NUMBER}){_GAP}")))
