"""Renders messages for the model: grouped by day and chat, in order of time, each under a short number."""

from collections import Counter, defaultdict
from collections.abc import Container, Iterable, Iterator, Mapping
from datetime import date

from agent.extractors.llm.claims import TranscriptLine
from domain.events import Event, Modality, native_id
from domain.extraction import Week

Section = tuple[date, str, str]  # the day, the chat and its forum topic

_SOURCES = {Modality.VOICE: "heard", Modality.IMAGE: "seen", Modality.FILE: "file"}
_WEEKDAYS = ("Mon", "Tue", "Wed", "Thu", "Fri", "Sat", "Sun")
MAX_NAME = 40
MAX_REACTORS = 4  # named for each emoji


class Transcript:
    def __init__(self, week: Week, after_gap: Container[str] = ()) -> None:
        """`after_gap` has the keys of the events that follow messages which are not shown."""
        self._week, self._zone, self._after_gap = week, week.team.zone, after_gap
        namesakes: Counter[str] = Counter()
        self.names: dict[str, str] = {}  # by Person.id; no two are alike
        for person in week.roster:
            name = one_line(person.name)
            namesakes[name] += 1
            self.names[person.id] = name if namesakes[name] == 1 else f"{name} #{namesakes[name]}"

    def numbered(self, lines: Iterable[TranscriptLine]) -> dict[int, TranscriptLine]:
        """A thread is marked, not gathered: people answer the line above theirs without using the reply button."""
        return dict(enumerate(sorted(lines, key=lambda line: (self.section(line.event), line.event.time)), start=1))

    def text(self, lines: Mapping[int, TranscriptLine]) -> str:
        numbers = {(line.event.chat, line.event.message): number for number, line in reversed(list(lines.items()))}
        numbers |= {(line.event.chat, line.event.part): number for number, line in lines.items() if line.event.task}
        rows, current = [], None
        for number, line in lines.items():
            if (section := self.section(line.event)) != current:
                rows.append(self.heading(current := section))
            event = line.event
            task = numbers.get((event.chat, event.reply_to_task or ""))
            rows.append(self.row(number, line, task or numbers.get((event.chat, event.reply_to or ""))))
        return "\n".join(rows)

    def section(self, event: Event) -> Section:
        return event.time.astimezone(self._zone).date(), event.chat, event.topic or ""

    def heading(self, section: Section) -> str:
        day, chat, topic = section
        name = self._week.chats[chat].name if chat in self._week.chats else native_id(chat)
        return f"## {_WEEKDAYS[day.weekday()]} {day}, {one_line(name)}{f' / {one_line(topic)}' if topic else ''}"

    def row(self, number: int, line: TranscriptLine, parent: int | None) -> str:
        """Renders one message. Further lines are indented, so that none can pass for another's row or a heading."""
        event = line.event
        marks = [
            "context" * line.is_context,
            "continued" * line.continued,
            f"re {parent or 'an earlier line'}" if event.reply_to else "",
            "forwarded" * event.forwarded,
            f"task {event.task.action}" if event.task else "",
            _SOURCES.get(event.modality, ""),
            *(f"attached {one_line(file.name) or file.modality}" for file in event.attachments[:2]),
            *self._reactions(event),
        ]
        marked = f" ({', '.join(filter(None, marks))})" if any(marks) else ""
        speaker = self.name_of(event.speaker) or one_line(event.speaker_name or "?")
        words = "\n  ".join(row for row in line.text.splitlines() if row.strip())
        gap = "…\n" * (event.key in self._after_gap and not line.continued)
        return f"{gap}{number} {event.time.astimezone(self._zone):%H:%M} {speaker}{marked}: {words}"

    def name_of(self, account: str | None) -> str | None:
        return self.names.get(self._week.roster.id_of(account) or "")

    def _reactions(self, event: Event) -> Iterator[str]:
        """Who gave each emoji. Of a crowd, the author and those whom the message names come first."""
        roster, givers = self._week.roster, defaultdict(list)
        parties = {roster.id_of(each) for each in (event.speaker, *(m.account for m in event.mentions))}
        for reaction in event.reactions:
            if person := roster.get(reaction.account):
                givers[reaction.emoji].append(person)
        for emoji, people in givers.items():
            people.sort(key=lambda person: person.id not in parties and person.name.split(" ")[0] not in event.text)
            names = [self.names[person.id] for person in people[:MAX_REACTORS]]
            yield f"{emoji} by {' & '.join(names)}" + " & others" * (len(people) > MAX_REACTORS)


def one_line(name: str) -> str:
    return " ".join(name.split())[:MAX_NAME]
