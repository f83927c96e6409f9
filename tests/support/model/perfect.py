"""A stand-in for a model that makes no mistakes, to measure what the pipeline around a model loses.

It knows a case's labels, but answers only about the lines and todos that a request shows it. The labels give each
week's outcome and not the message that brought it, so owners, deadlines and closures are pinned to likely messages.
"""

import re
from collections import defaultdict
from dataclasses import dataclass, field

from agent.language.deadlines import find_deadlines
from domain.events import native_id
from domain.todos import Status

ROW = re.compile(r"(\d+) (\d\d:\d\d) ([^:(]+?)(?: \((.*?)\))?: (.*)", re.DOTALL)
AGAIN = " (again)"  # work met halfway gets another title, as it would from a model


@dataclass(frozen=True)
class Row:
    number: int
    place: tuple  # day, chat, time, speaker and words
    is_context: bool

    @property
    def words(self):
        return self.place[-1]


def rows_in(request):
    chat = request.last.partition("# Chat\n")[2].partition("\n\n")[0]
    rows, section = [], ()
    for entry in re.split(r"\n(?!  )", chat):
        if heading := re.fullmatch(r"## \w+ ([\d-]+), (.*)", entry):
            section = heading.groups()
        elif row := ROW.fullmatch(entry):
            place = (*section, row[2], row[3], " ".join(row[5].split()))
            rows.append(Row(int(row[1]), place, "context" in (row[4] or "")))
    return rows


def listed_in(request):
    return re.findall(r"^([TN]-\d+) \| (.*?) \| ", request.last, re.MULTILINE)


@dataclass
class LabelledTodo:
    title: str
    label: object
    changes: dict = field(default_factory=dict)  # by place, in order of time: what that message changes


class PerfectModel:
    def __init__(self, case):
        self._case = case
        self._todos = [self._labelled_todo(label) for label in case.labels]
        self._todos_at = defaultdict(list)
        for labelled in self._todos:
            for place in labelled.changes:
                self._todos_at[place].append(labelled)
        self.read = set()  # the places of all lines shown other than as context

    def __call__(self, request):
        rows, listed = rows_in(request), listed_in(request)
        self.read |= {row.place for row in rows if not row.is_context}
        by_place = {row.place: row for row in sorted(rows, key=lambda row: not row.is_context)}
        ids = defaultdict(list)
        for todo, title in listed:
            ids[title.removesuffix(AGAIN)].append(todo)
        todos, loose = [], []
        for labelled in {id(labelled): labelled for row in rows for labelled in self._todos_at[row.place]}.values():
            shown = [by_place[place] for place in labelled.changes if place in by_place]
            news = [row for row in shown if not row.is_context]
            if news and ids[labelled.title]:
                todos.append(self._entry(labelled, news) | {"id": ids[labelled.title][0]})
            elif news and shown[0].place == next(iter(labelled.changes)):
                todos.append(self._entry(labelled, shown))
            elif news and labelled.label.is_named_in(news[0].words) and "status" not in labelled.changes[news[0].place]:
                todos.append(self._entry(labelled, news) | {"title": labelled.title + AGAIN})
            else:
                loose += [row.number for row in news]
        return {"todos": todos, "notes": [], "loose": loose, "same": [same for same in ids.values() if len(same) > 1]}

    def place(self, event):
        time = event.time.astimezone(self._case.team.zone)
        speaker = self._case.roster.name_of(event.speaker)
        return str(time.date()), native_id(event.chat), f"{time:%H:%M}", speaker, " ".join(event.text.split())

    def _entry(self, labelled, rows):
        entry = {"messages": [row.number for row in rows], "quote": rows[0].words[:60], "title": labelled.title}
        for row in rows:
            change = labelled.changes[row.place]
            entry |= change | ({"due_message": row.number} if "due_words" in change else {})
        return entry | {"confidence": 0.9}

    def _labelled_todo(self, label):
        changes, known = defaultdict(dict), (None, None, Status.OPEN)
        for events, state in zip(self._case.weeks, label.weeks, strict=True):
            if state is None:
                continue
            cited = [event for event in events if event.message in label.evidence]
            for event in cited:
                changes[event] = {}
            later = [event for event in events if not cited or event.time >= cited[-1].time]
            likely = [event for event in later if label.is_named_in(event.text)] or later
            last = ([event for event in likely if event.speaker == state.owner] or likely)[-1]
            if state.owner != known[0]:
                changes[cited[-1] if cited else last]["owner"] = self._case.roster.name_of(state.owner) or "nobody"
            if state.due != known[1]:
                event, words = self._deadline(state.due, cited or [last])
                changes[event] |= {"due_words": words, "date": state.due and str(state.due)}
            if state.status is not known[2]:
                changes[last]["status"] = state.status.value
            known = (state.owner, state.due, state.status)
        in_time = sorted(changes, key=lambda event: (event.time, int(event.message)))
        return LabelledTodo(label.title, label, {self.place(event): changes[event] for event in in_time})

    def _deadline(self, due, events):
        """The words that name the day. Where the grammar finds none, a whole message stands in for them."""
        for event in reversed(events):
            for found in find_deadlines(event.text, event.time, self._case.team):
                if found.day == due:
                    return event, found.words
        return events[-1], events[-1].text if due else "none"
