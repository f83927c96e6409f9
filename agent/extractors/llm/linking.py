"""Builds the follow-up requests that link the results of batches, which were read without knowing of each other.

A message that seemed to be news of unseen work is shown again with the todos it is likeliest to be about. New work
is shown beside the todos from other batches that it resembles.
"""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from itertools import islice

from agent.extractors.llm.batch_reader import BatchResult
from agent.extractors.llm.claims import TranscriptLine
from agent.extractors.llm.plan import LONGEST_PART
from agent.extractors.llm.relevance import Relevance
from agent.extractors.llm.requests import ModelRequest, RequestBuilder, splittable_request
from agent.model.tokens import estimate
from domain.todos import Todo

LOOKALIKES = 3
CANDIDATES = 16  # for one message; more where the window is large
DEPTH = 2  # messages of context


@dataclass(frozen=True, slots=True)
class _Question:
    lines: Sequence[TranscriptLine]
    todos: Sequence[Todo]  # the likeliest first

    @property
    def compared(self) -> Sequence[Todo]:
        """Those that come with their quotations: new work and its lookalikes, or a message's likeliest todos."""
        return self.todos[: 1 + LOOKALIKES]


def linking_requests(
    builder: RequestBuilder, batches: Iterable[tuple[BatchResult, Sequence[str]]], todos: Sequence[Todo]
) -> list[ModelRequest]:
    """The linking requests. `batches` has each result with the ids of its new todos; `todos` are all, as of now."""
    room = min(builder.room, LONGEST_PART)
    groups: list[list[_Question]] = []
    shown: set[object] = set()
    used = 0
    for question in _questions(builder, batches, todos, room):
        sizes: dict[object, int] = {line: builder.batcher.size([line]) for line in question.lines}
        sizes |= {todo.id: builder.todo_size(todo) for todo in question.todos}
        sizes |= {(todo.id, "quotation"): estimate(builder.quotation(todo)) + 1 for todo in question.compared}
        if not groups or used + sum(size for part, size in sizes.items() if part not in shown) > room:
            groups.append([])
            shown, used = set(), 0
        groups[-1].append(question)
        used += sum(size for part, size in sizes.items() if part not in shown)
        shown.update(sizes)
    return [splittable_request(group, partial(_request, builder)) for group in groups]


def _request(builder: RequestBuilder, questions: Sequence[_Question]) -> ModelRequest:
    lines = dict.fromkeys(line for question in questions for line in question.lines)
    news = {line.event.key for line in lines if not line.is_context}
    return builder.linking_request(
        (line for line in lines if not (line.is_context and line.event.key in news)),
        {todo.id: todo for question in questions for todo in question.todos},
        {todo.id: todo for question in questions for todo in question.compared}.values(),
    )


def _questions(
    builder: RequestBuilder, batches: Iterable[tuple[BatchResult, Sequence[str]]], todos: Sequence[Todo], room: int
) -> Iterator[_Question]:
    relevance, by_id = Relevance(todos, builder.week.roster), {todo.id: todo for todo in todos}
    still_open = sorted((todo for todo in todos if todo.is_open), key=lambda todo: todo.last_heard, reverse=True)
    for result, raised in batches:
        for line in result.loose:
            lines = [line, *builder.batcher.context([line], min(room // 8, room - builder.batcher.size([line])), DEPTH)]
            ranked = (*relevance.to_messages([line.event]), *relevance.to_messages(n.event for n in lines), *still_open)
            possible = {todo.id: todo for todo in ranked if todo.raised <= line.event.time}
            candidates = list(possible.values())[: max(CANDIDATES, room // 300)]
            if candidates := builder.fitting(candidates, builder.todo_row, room - builder.batcher.size(lines)):
                yield _Question(lines, candidates)
        seen = {*raised, *result.scope.todos}
        for draft in (by_id[todo] for todo in raised):
            unseen = (todo for todo in relevance.to_todo(draft) if todo.id not in seen and todo.raised <= draft.raised)
            if lookalikes := list(islice(unseen, LOOKALIKES)):
                yield _Question((), builder.fitting([draft, *lookalikes], builder.todo_row, room))
