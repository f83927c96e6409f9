"""Plans a week's requests within the token budget, and estimates their cost. Nothing here calls a model."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

from agent.extractors.llm.claims import TranscriptLine
from agent.extractors.llm.requests import ModelRequest, RequestBuilder, splittable_request
from agent.model.tokens import within_budget
from agent.perception.classifier import Classifier
from agent.perception.conversations import group_into_conversations
from domain.events import Event
from domain.extraction import Week
from domain.traces import Usage

# Every cut costs tokens, so a week is read whole or in two. A longer one is cut small: replies are slow, and run in
# parallel.
LONGEST_WHOLE = 64_000  # whose expected reply is the longest that is asked for
LONGEST_PART = 12_000
SMALLEST_ROOM = 150
LINKING_SHARE = 0.4  # the expected cost of the linking requests, as a share of the first pass
LONGEST_RUN = 40  # messages; a busy chat never falls silent, and would be all or nothing
ROW_CHARACTERS = 25  # the number, time and name before a message


@dataclass(frozen=True, slots=True)
class RequestPlan:
    requests: tuple[ModelRequest, ...]
    left_out: tuple[Event, ...] = ()  # over the budget
    passed_over: tuple[Event, ...] = ()  # by the thrifty setting

    @property
    def expected(self) -> Usage:
        first = sum((request.expected for request in self.requests), Usage())
        if len(self.requests) < 2:
            return first
        counts = (first.model_calls, first.prompt_tokens, first.completion_tokens)
        return first + Usage(*(math.ceil(count * LINKING_SHARE) for count in counts))


def plan_week(builder: RequestBuilder, budget: int) -> RequestPlan:
    events = builder.week.events
    if builder.message_room < SMALLEST_ROOM:
        return RequestPlan((), tuple(events))
    plan = RequestPlan(_requests(builder, events))
    if plan.expected.tokens <= budget:
        return plan
    runs = [(run, _size(builder, run)) for run in _by_priority(builder.week)]
    room = sum(size for _, size in runs)
    while plan.expected.tokens > budget:
        room = int(room * min(budget / plan.expected.tokens, 0.95))
        kept = {event.key for run, _ in within_budget(runs, lambda sized: sized[1], room) for event in run}
        read = [event for event in events if event.key in kept]
        plan = RequestPlan(_requests(builder, read), tuple(event for event in events if event.key not in kept))
    return plan


def _by_priority(week: Week) -> list[Sequence[Event]]:
    """The week's conversations, sorted by how much work they seem to hold for their length."""
    classifier = Classifier(week.team, week.roster)
    runs = [
        conversation.events[start : start + LONGEST_RUN]
        for conversation in group_into_conversations(week.events)
        for start in range(0, len(conversation.events), LONGEST_RUN)
    ]

    def work_per_character(run: Sequence[Event]) -> float:
        return sum(map(classifier.salience, run)) / sum(len(event.text) + ROW_CHARACTERS for event in run)

    return sorted(runs, key=work_per_character, reverse=True)


def _requests(builder: RequestBuilder, events: Sequence[Event]) -> tuple[ModelRequest, ...]:
    room = min(builder.message_room, LONGEST_WHOLE)
    if _size(builder, events) > 2 * room:
        room = min(room, LONGEST_PART)
    batches = builder.batcher.batches(events, room)
    return tuple(splittable_request(batch, builder.extraction_request) for batch in batches)


def _size(builder: RequestBuilder, events: Sequence[Event]) -> int:
    return builder.batcher.size(map(TranscriptLine.of, events))
