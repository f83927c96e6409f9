"""Finds the parts of a meeting's minutes that are not work: title, attendees, agenda, headings and tools' notices."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date

from agent.language.script import normalised
from agent.perception.documents.meeting_day import day_in_header, is_date_line
from agent.perception.documents.minutes_labels import NUMBERING, Label, cells_of, is_tool_notice, label_of, unmarked
from agent.perception.documents.prose import BULLET, HEADING, strip_markdown
from agent.perception.documents.speakers import speaker_in
from agent.perception.documents.task_tables import columns_of

_MEETING = re.compile(
    r"\b(?:meeting|minutes|notes|call|sync|stand-?up|check-?in|catch-?up|retro\w*|kick-?off|review|recording"
    r"|planning|workshop|session|huddle|debrief|committee|transcript)\b|会议|纪要|记录|[例周晨月]会"
)
_ACTION_MARK = re.compile(
    r"(?:(?:^|(?<=[.;。；] )|(?<=[。；])|(?<=- ))\[?"
    r"(?:(?i:action(?: item| point)?)|A[PI](?=.{0,6} [A-Z]\S{1,20}(?: [A-Z]\S{1,20})? (?:to|will) ))"
    r"(?: ?#?\d{1,3}(?:\.\d{1,2})?)?(?:\]:?|[:：]| [-–—])|\bACTION[:：]|【(?:待[办辦]|行[动動][项項]?)】) *"
)
_DEADLINE = re.compile(
    r"\b(?:by|before|due|until)\b.{0,14}(?:\d|day\b|tomorrow|week|month|\beo[dw]\b)"
    r"|[\d一二三四五六日号天底午班周]之?[前内]|截止"
)
_ASSIGNMENT = re.compile(
    r"^[A-Z][\w.]*(?: [A-Z]\w*)?(?: to | will |: ?[a-z])|^\w{2,4}(?:：|[负負][责責])|\b(?:I|[Ww]e)\b|我"
)
_LONGEST_HEADING = 100
_ROLE = re.compile(r"[(（,，:：|\t、;；/].*| [-–—=] .*| (?:and|&) .*")


@dataclass(frozen=True, slots=True)
class Minutes:
    lines: list[str]  # those to be read, with every heading in Markdown
    attendance: str  # the lines that say who was there
    is_formal: bool  # it has attendees, an agenda, or actions given to initials
    day: date | None  # of the meeting


def read_minutes(text: str) -> Minutes:
    """Sets aside what is not work. Text that has none of the parts of minutes passes through as it is."""
    lines = [line for line in text.split("\n") if not is_tool_notice(line)]
    labels = [label_of(line) for line in lines]
    first = next((at for at, line in enumerate(lines) if line.strip()), 0)
    is_formal = any(part in (Label.ATTENDANCE, Label.AGENDA) for part, _ in labels)
    is_formal |= re.search(r"\b(?:ACTION|Action): [A-Z]{2,3} to ", text) is not None
    is_meeting = is_formal or any(_MEETING.search(normalised(line)) for line in lines[first : first + 1])
    is_meeting |= any(map(is_date_line, lines[first : first + 3]))
    kept, attendance = list[str](), list[str]()
    at, in_actions = 0, False
    while at < len(lines):
        line, (part, rest) = lines[at], labels[at]
        end = at + 1
        if part is Label.ATTENDANCE or (part is Label.OFFICER and not in_actions):
            end = _end_of_people(lines, end) if not rest or rest.endswith((",", "，", "、")) else end
            attendance += [rest, *lines[at + 1 : end]]
            kept += [line] if _has_deadline(rest) else [""]
        elif part is Label.NEXT_MEETING or (part is Label.DETAIL and not in_actions):
            end = end if rest else _end_of_value(lines, end)
            value = rest or unmarked(lines[end - 1])
            kept += ["", *re.split(r"(?<=\w{3}\.) |(?<=。)", value, maxsplit=1)[1:]]  # a further sentence may be work
        elif is_meeting and not in_actions and is_date_line(line):
            kept.append("")
        elif part is Label.AGENDA:
            end, in_actions = end if rest else _end_of_agenda(lines, end), False
            kept += ["", *_under_agenda_items(lines[at + 1 : end])]
        elif (part in (Label.ACTIONS, Label.DISCUSSION) and not rest) or HEADING.match(line):
            in_actions = part is Label.ACTIONS
            words = unmarked(line)
            kept += _actions_apart(words) if _ACTION_MARK.match(words) and rest else [f"# {words}"]
        elif is_meeting and not in_actions and _is_heading(lines, at, is_first=at == first):
            kept.append(f"# {unmarked(line)}")
        else:
            kept += _actions_apart(line)
        at = end
    return Minutes(kept, "\n".join(attendance), is_formal, day_in_header(text) if is_meeting else None)


def _has_deadline(line: str) -> bool:
    return _DEADLINE.search(normalised(line)) is not None


def _list_mark(line: str) -> str:
    """The line's indent and its kind of bullet or number."""
    plain = normalised(strip_markdown(line))
    mark = BULLET.match(plain) or NUMBERING.match(plain) or re.match(r"\s*\|?", plain)
    return re.sub("[一二三四五六七八九十]+", "一", re.sub(r"\d+", "1", mark[0])) if mark else ""


def _end_of_people(lines: Sequence[str], start: int) -> int:
    """Where a list or a table of people ends: at another kind of line, or at a gap after lines that had none."""
    end, mark, is_close_set = start, None, False
    for at in range(start, len(lines)):
        if not (line := unmarked(lines[at])):
            if is_close_set:
                break
            continue
        bullet = BULLET.match(line)
        name = _ROLE.sub("", line[bullet.end() if bullet else 0 :])
        is_row = len(cells := cells_of(line)) > 1 and columns_of(cells) is None
        is_person = is_row or name.startswith("@") or all(map(speaker_in, re.split(r"(?<![\0-\x7f]) +", name.strip())))
        if not is_person or mark not in (None, _list_mark(lines[at])) or _ends_a_list(lines[at]) or _has_deadline(line):
            break
        is_close_set, mark, end = mark is not None and at == end, _list_mark(lines[at]), at + 1
    return end


def _end_of_value(lines: Sequence[str], start: int) -> int:
    """Past the line that holds a label's value, where that stands under the label."""
    at = next((at for at in range(start, len(lines)) if lines[at].strip()), None)
    return start if at is None or _ends_a_list(lines[at]) or _has_deadline(lines[at]) else at + 1


def _ends_a_list(line: str) -> bool:
    return HEADING.match(line) is not None or label_of(line)[0] is not None or bool(_ACTION_MARK.search(line))


def _end_of_agenda(lines: Sequence[str], start: int) -> int:
    """Where the list of topics ends: at another kind of line, or where the numbers start again."""
    end, mark = start, None
    for at in range(start, len(lines)):
        line = lines[at]
        if not line.strip():
            if mark == "":  # nothing else shows where plain lines end
                break
            continue
        if mark is not None and _indent(line) > _indent(mark):
            end = at + 1
            continue
        starts_again = mark is not None and re.match(r"\s*[1一][.)、](?!\d)", line)
        is_sentence = not _list_mark(line) and (unmarked(line).endswith((".", "。")) or _has_deadline(line))
        is_next_part = _ends_a_list(line) and (not _list_mark(line).strip() or _is_followed_by_text(lines, at))
        if mark not in (None, _list_mark(line)) or starts_again or is_sentence or is_next_part:
            break
        end, mark = at + 1, _list_mark(line)
    return end


def _under_agenda_items(lines: Sequence[str]) -> list[str]:
    """Notes are often typed into the agenda, under its items, which are then their headings."""
    top = min((_indent(line) for line in lines if line.strip()), default=0)
    kept = []
    for line in filter(str.strip, lines):
        is_note = _indent(line) > top or _ACTION_MARK.search(line)
        kept += _actions_apart(line) if is_note else [f"# {unmarked(line)}"]
    return [*kept, ""]


def _indent(line: str) -> int:
    return len(line) - len(line.lstrip())


def _is_heading(lines: Sequence[str], at: int, *, is_first: bool) -> bool:
    """Whether an unmarked line is the title, a topic in bold, or a numbered topic with text under it."""
    line = unmarked(lines[at])
    number = NUMBERING.match(normalised(line))
    words = line[number.end() if number else 0 :]
    is_sentence = words.endswith((".", "!", "。", "！")) or _has_deadline(words) or _ACTION_MARK.search(words)
    if not 0 < len(words) <= _LONGEST_HEADING or is_sentence or len(cells_of(words)) > 2 or _ASSIGNMENT.search(words):
        return False
    if words.endswith(("?", "？")) and not number:
        return False
    if number:
        return not _indent(lines[at]) and _is_followed_by_text(lines, at)
    is_bold = re.fullmatch(r"\*\*[^*]+\*\*:?", lines[at].strip()) is not None
    is_underlined = any(re.fullmatch(r"={3,}|-{3,}", below.strip()) for below in lines[at + 1 : at + 2])
    return (is_first and not BULLET.match(line)) or is_bold or is_underlined


def _is_followed_by_text(lines: Sequence[str], at: int) -> bool:
    """As a heading is. An item of a list is followed by the next item, another part of the minutes, or nothing."""
    below = next((line for line in lines[at + 1 : at + 4] if line.strip()), "")
    is_next_part = HEADING.match(below) or (label_of(below)[0] is not None and not _ACTION_MARK.search(below))
    return bool(below) and _list_mark(below) != _list_mark(lines[at]) and not is_next_part


def _actions_apart(line: str) -> list[str]:
    """Puts each "ACTION: Ana to…" on a line of its own. A name alone after the mark belongs to the words before it."""
    before, *actions = _ACTION_MARK.split(strip_markdown(line))
    if not actions or any(speaker_in(action.rstrip(".。")) for action in actions):
        return [line]
    marked = [f"ACTION: {action}" for action in actions]
    return [before, *marked] if any(map(str.isalpha, before)) else marked
