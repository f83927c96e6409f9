"""Which requests a week takes, and what they will cost. Nothing here calls a model."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

from agent.extractors.llm.claims import TranscriptLine
from agent.extractors.llm.requests import Composer, ModelRequest, divisible
from agent.model.tokens import within_budget
from agent.perception.classifier import Classifier
from agent.perception.conversations import group_into_conversations
from domain.events import Event
from domain.extraction import Week
from domain.traces import Usage

# A week is best read whole. One that has to be cut anyway is cut small: replies are slow, and run side by side.
LONGEST_WHOLE = 40_000
LONGEST_PART = 12_000
SMALLEST_ROOM = 150
SECOND_LOOKS = 0.25  # the expected cost of the linking requests, as a share of the first pass
LONGEST_RUN = 40  # messages; a busy chat never falls silent, and would be all or nothing
ROW_CHARACTERS = 25  # the number, time and name before a message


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
    runs = [(run, _size(composer, run)) for run in _by_priority(composer.week)]
    room = sum(size for _, size in runs)
    while plan.expected.tokens > budget:
        room = int(room * min(budget / plan.expected.tokens, 0.95))
        kept = {event.key for run, _ in within_budget(runs, lambda sized: sized[1], room) for event in run}
        read = [event for event in events if event.key in kept]
        plan = Plan(_requests(composer, read), tuple(event for event in events if event.key not in kept))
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


def _requests(composer: Composer, events: Sequence[Event]) -> tuple[ModelRequest, ...]:
    room = min(composer.message_room, LONGEST_WHOLE)
    if _size(composer, events) > room:
        room = min(room, LONGEST_PART)
    return tuple(divisible(batch, composer.first_look) for batch in composer.packer.batches(events, room))


def _size(composer: Composer, events: Sequence[Event]) -> int:
    return composer.packer.size(TranscriptLine(event, event.text) for event in events)
