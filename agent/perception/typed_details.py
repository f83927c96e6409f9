"""Takes the details out of a typed todo: "send the report every Monday 9am, urgent, note: as a PDF"."""

import re
from collections.abc import Sequence
from datetime import datetime

from agent.language.added_notes import find_note
from agent.language.deadlines import find_deadlines
from agent.language.links import find_links
from agent.language.schedules import clause_around, find_schedules, may_date_work, time_beside
from agent.language.script import has_han, normalised
from agent.language.times_of_day import find_times
from agent.language.urgency import find_urgency
from domain.teams import Team

_EDGES = " ,;:!-–—，；：！"


def split_details(text: str, labelled: Sequence[str], said: datetime, team: Team) -> tuple[str, dict[str, str]]:
    """The rest of the text, with its deadline, and the words for each field. `labelled` are the message's links."""
    fields: dict[str, str] = {}
    if (note := find_note(text)) and note.start:
        fields["note"], text = note.words, _without(text, note.start, note.end)
    written = find_links(text)
    if links := list(dict.fromkeys(labelled or written)):
        fields["links"] = " ".join(links)
    for link in sorted(written, key=len, reverse=True):  # one link may be the start of another
        rest = text.replace(link, "")
        if " " in rest.strip(_EDGES) or has_han(rest):  # "read https://…" needs its link to say what to read
            text = rest
    for phrase in find_urgency(text)[-1:]:
        before, after = clause_around(text, phrase.start, phrase.end)
        if not (before.strip() and after.strip()):  # in the middle, it is part of the title
            fields["urgent"], text = "yes" if phrase.urgent else "no", _without(text, phrase.start, phrase.end)
    for schedule in find_schedules(text)[:1]:
        if may_date_work(schedule, text):
            fields["repeats"] = text[schedule.start : schedule.end]
            return _without(text, schedule.start, schedule.end), fields
    for deadline in find_deadlines(text, said, team)[-1:]:
        if time := time_beside(normalised(text), deadline.start, deadline.end, find_times(text)):
            fields["due_time"] = str(time)
            text = text if time.end <= deadline.end else _without(text, deadline.end, time.end)
    return (text.strip(_EDGES) if fields else text), fields


def _without(text: str, start: int, end: int) -> str:
    before, after = re.sub(r"[(（【]$", "", text[:start]), re.sub(r"^[)）】]", "", text[end:])
    before, after = before.rstrip(_EDGES), after.lstrip(" :!：！")
    return (before + after if has_han(before[-1:] + after[:1]) else f"{before} {after}").strip(_EDGES)
