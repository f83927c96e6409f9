"""Builds the extractor's requests, dividing the context window among people, memory, todos, messages and reply."""

from collections.abc import Callable, Collection, Container, Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from string import Template

from agent.extractors.llm import reply_format
from agent.extractors.llm.batching import Batcher
from agent.extractors.llm.claims import RequestScope, TranscriptLine
from agent.extractors.llm.instructions import instructions_for, prompt
from agent.extractors.llm.relevance import Relevance
from agent.extractors.llm.transcript import Transcript, one_line
from agent.language.names import Names
from agent.model.tokens import Item, estimate, within_budget
from domain.excerpts import shortened
from domain.extraction import Week
from domain.memories import Memory
from domain.models import JsonSchema, Model, Turn
from domain.people import EVERYONE, Person
from domain.todos import Todo
from domain.traces import Usage

HEADING_TOKENS = 80  # for the headings and the chat template, and for telling a model to answer again
LONGEST_REPLY = 16_000
CONTEXT_DEPTH = 12
LONGEST_QUOTE = 120  # characters, under a todo


@dataclass(frozen=True, slots=True)
class ModelRequest:
    turns: tuple[Turn, ...]
    schema: JsonSchema
    scope: RequestScope
    max_reply: int
    expected: Usage
    halves: Callable[[], Sequence["ModelRequest"]] = tuple  # sent instead if this is too large; none if indivisible


def splittable_request(parts: Sequence[Item], compose: Callable[[Sequence[Item]], ModelRequest]) -> ModelRequest:
    middle = len(parts) // 2
    halves = (parts[:middle], parts[middle:]) if middle else ()
    return replace(compose(parts), halves=lambda: [splittable_request(half, compose) for half in halves])


class RequestBuilder:
    def __init__(self, week: Week, model: Model, after_gap: Collection[str] = ()) -> None:
        self.week, self._window = week, model.context
        self.transcript = Transcript(week, after_gap)
        self._relevance, self._names = Relevance(week.todos, week.roster), Names(week.roster)
        self.batcher = Batcher(week, self.transcript)
        self._instructions = instructions_for(week, self._window, has_gaps=bool(after_gap))
        free = self._window - estimate(self._instructions + prompt("second_look")) - HEADING_TOKENS
        self._reply_room = min(free * 3 // 10, LONGEST_REPLY)
        self._memories = self.fitting(week.memories, self._memory_row, min(free // 16, 1000))
        everyone = sum(estimate(self._person_row(person)) + 1 for person in week.roster)
        self._people_room = min(everyone, free // 10, 1500)
        remembered = sum(estimate(self._memory_row(memory)) + 1 for memory in self._memories)
        self.room = free - self._reply_room - self._people_room - remembered  # for todos and messages
        self._todo_room = min(self.room // 4, 6000, sum(self.todo_size(todo) for todo in week.todos))
        self._context_room = min(self.room // 7, 1500)
        self.message_room = self.room - self._todo_room - self._context_room

    def extraction_request(self, lines: Sequence[TranscriptLine]) -> ModelRequest:
        context = self.batcher.context(lines, self._context_room, CONTEXT_DEPTH)
        todos = list(self.week.todos)
        room = max(self._todo_room, min(self.room - self.batcher.size([*context, *lines]), 6000))
        if sum(map(self.todo_size, todos)) > room:
            likely = self._relevance.to_messages(line.event for line in (*context, *lines))
            by_need = {todo.id: todo for todo in (*likely, *sorted(todos, key=lambda todo: not todo.is_open))}
            todos = self.fitting(by_need.values(), self.todo_row, room)
        scope = RequestScope(self.transcript.numbered([*context, *lines]), {todo.id: todo for todo in todos})
        in_pieces = any(line.text != TranscriptLine.of(line.event).text for line in lines)
        if len(lines) >= len(self.week.events) and len(todos) == len(self.week.todos) and not in_pieces:
            return self._build(scope, "", reply_format.WHOLE_WEEK)
        return self._build(scope, prompt("partial"), reply_format.PART_OF_WEEK)

    def linking_request(
        self, lines: Iterable[TranscriptLine], todos: Mapping[str, Todo], compared: Iterable[Todo]
    ) -> ModelRequest:
        """The `compared` todos get their quotations, in that order while there is room."""
        scope = RequestScope(self.transcript.numbered(lines), todos)
        room = self.room - self.batcher.size(scope.lines.values()) - sum(map(self.todo_size, todos.values()))
        quoted = {todo.id for todo in self.fitting(compared, self.quotation, room)}
        return self._build(scope, prompt("second_look"), reply_format.LINKING, quoted=quoted)

    def repair(self, scope: RequestScope, rejected: Sequence[str], wanted: Iterable[int], attempt: int) -> ModelRequest:
        """A request to correct the rejected entries, with as many `wanted` lines as fit, under their old numbers."""
        room = self.room - estimate("\n".join(rejected)) - sum(map(self.todo_size, scope.todos.values()))
        shown: dict[int, TranscriptLine] = {}
        for number in wanted:
            if self.batcher.size([*shown.values(), scope.lines[number]]) <= room:
                shown[number] = scope.lines[number]
        task = Template(prompt("repair")).substitute(attempt=attempt)
        return self._build(replace(scope, lines=dict(sorted(shown.items()))), task, reply_format.REPAIR, rejected)

    def todo_size(self, todo: Todo) -> int:
        return estimate(self.todo_row(todo)) + 1

    def fitting(self, items: Iterable[Item], row: Callable[[Item], str], room: int) -> list[Item]:
        """The items whose rows fit into `room` tokens, taken in the order given."""
        return within_budget(items, lambda item: estimate(row(item)) + 1, room)

    def _build(
        self,
        scope: RequestScope,
        task: str,
        schema: JsonSchema,
        rejected: Sequence[str] = (),
        quoted: Container[str] = (),
    ) -> ModelRequest:
        messages = self.transcript.text(scope.lines)
        todos = sorted(scope.todos.values(), key=lambda todo: todo.raised)
        listed = (self.todo_row(todo) + (self.quotation(todo) if todo.id in quoted else "") for todo in todos)
        sections = {
            "People": "\n".join(map(self._person_row, self._people(scope))),
            "What the team has taught you (as of the day given)": "\n".join(map(self._memory_row, self._memories)),
            "Listed todos (id | title | owner | due | status | raised)": "\n".join(listed),
            "Chat": messages,
            "Rejected": "\n".join(rejected),
        }
        shown = "\n\n".join(f"# {heading}\n{text}" for heading, text in sections.items() if text)
        turns = (Turn("system", f"{self._instructions}\n\n{task}".strip()), Turn("user", shown))
        size, message_tokens = estimate(turns[0].text) + estimate(shown), estimate(messages)
        max_reply = min(self._window - size - HEADING_TOKENS, LONGEST_REPLY, 2000 + estimate(shown))
        return ModelRequest(turns, schema, scope, max_reply, Usage(1, size, min(max_reply, 100 + message_tokens // 4)))

    def _people(self, scope: RequestScope) -> list[Person]:
        """The people to list: everyone, or in a large team those who speak or are named in these lines."""
        roster = self.week.roster
        people = self.fitting(roster, self._person_row, self._people_room)
        if len(people) == len(self.transcript.names):
            return people
        events = [line.event for line in scope.lines.values()]
        named = [roster.get(mention.account) for event in events for mention in event.mentions]
        named += [match.person for line in scope.lines.values() for match in self._names.find(line.text)]
        speakers = [roster.get(event.speaker) for event in events]
        return self.fitting(filter(None, dict.fromkeys([*named, *speakers])), self._person_row, self._people_room)

    def _person_row(self, person: Person) -> str:
        others = [one_line(alias) for alias in person.aliases if alias.casefold() not in person.name.casefold()]
        if person.left:
            others.append("has left")
        return self.transcript.names[person.id] + (f" ({', '.join(others)})" if others else "")

    def _memory_row(self, memory: Memory) -> str:
        return f"{self.week.team.day_of(memory.confirmed)}: {' '.join(memory.text.split())}"

    def quotation(self, todo: Todo) -> str:
        """The row to go under a todo's own: the words that raised it, and who said them."""
        if not todo.evidence:
            return ""
        speaker, words = self.transcript.name_of(todo.evidence[0].speaker), " ".join(todo.evidence[0].quote.split())
        return f"\n  {speaker or '?'}: {shortened(words, LONGEST_QUOTE)}"

    def todo_row(self, todo: Todo) -> str:
        names = (self.transcript.names.get(owner, "-") for owner in todo.owners)
        owner = EVERYONE if todo.by_each else ", ".join(names) or "-"
        status = f"blocked {todo.blocker}".strip() if todo.blocked and todo.is_open else todo.status
        status += f", repeats {todo.repeats}" if todo.repeats else ""
        raised = self.week.team.day_of(todo.raised)
        return f"{todo.id} | {todo.title} | {owner} | {todo.due or '-'} | {status} | {raised:%m-%d}"
