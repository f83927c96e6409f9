"""Which requests a week takes, and what they will cost. Nothing here calls a model."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

from agent.extractors.llm.claims import TranscriptLine
from agent.extractors.llm.likeliest import likeliest_first
from agent.extractors.llm.requests import Composer, ModelRequest, divisible
from domain.events import Event
from domain.traces import Usage

# A week is best read whole. One that has to be cut anyway is cut small: replies are slow, and run side by side.
LONGEST_WHOLE = 40_000
LONGEST_PART = 12_000
SMALLEST_ROOM = 150
SECOND_LOOKS = 0.25  # of the first reading


@dataclass(frozen=True, slots=True)
class Plan:
    requests: tuple[ModelRequest, ...]
    left_out: tuple[Event, ...] = ()

    @property
    def expected(self) -> Usage:
        first = sum((request.expected for request in self.requests), Usage())
        if len(self.requests) < 2:
            return first
        counts = (first.model_calls, first.prompt_tokens, first.completion_tokens)
        return first + Usage(*(math.ceil(count * SECOND_LOOKS) for count in counts))


def plan_week(composer: Composer, budget: int) -> Plan:
    events = composer.week.events
    if composer.message_room < SMALLEST_ROOM:
        return Plan((), tuple(events))
    plan = Plan(_requests(composer, events))
    if plan.expected.tokens <= budget:
        return plan
    runs = [(run, _size(composer, run)) for run in likeliest_first(composer.week)]
    room = sum(size for _, size in runs)
    while plan.expected.tokens > budget:
        room = int(room * min(budget / plan.expected.tokens, 0.95))
        kept, free = set[str](), room
        for run, size in runs:
            if size <= free:
                kept.update(event.key for event in run)
                free -= size
        read = [event for event in events if event.key in kept]
        plan = Plan(_requests(composer, read), tuple(event for event in events if event.key not in kept))
    return plan


def _requests(composer: Composer, events: Sequence[Event]) -> tuple[ModelRequest, ...]:
    room = min(composer.message_room, LONGEST_WHOLE)
    if _size(composer, events) > room:
        room = min(room, LONGEST_PART)
    return tuple(divisible(batch, composer.first_look) for batch in composer.packer.batches(events, room))


def _size(composer: Composer, events: Sequence[Event]) -> int:
    return composer.packer.size(TranscriptLine(event, event.text) for event in events)
