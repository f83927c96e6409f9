"""Picks the messages that a model reads under the thrifty setting.

`python -m pipelines.evaluation.thrift_training` rebuilds weights.json.
"""

import json
import math
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from functools import cache
from importlib.resources import files

from agent.extractors.llm.claims import TranscriptLine
from agent.extractors.llm.thrift.message_features import features_of
from agent.extractors.llm.thrift.message_signals import Signals, signals_of
from agent.language.scorer import Scorer
from agent.model.tokens import estimate
from agent.perception.pasted_meetings import PastedMeetings
from domain.events import Event
from domain.extraction import Week

# A fixed threshold, and not a share of the week: a piece of idle talk then costs nothing, and a busy one is read whole.
LEAST_WORTH = 0.18
BONUS = 0.3  # lifts a message over the threshold
LIKELY_WORK, MIN_SUBJECT = 0.5, 0.1  # the built-in extractor's best guess at a subject is often wrong
MIN_REPORT = 0.02  # a missed report leaves its owner chased for finished work
ROW_TOKENS = 10  # the number, time and name before a message
USUAL_TOKENS, MOST_TOKENS = 30, 120  # of a row; a longer one is no less likely to matter


@dataclass(frozen=True, slots=True)
class Selection:
    week: Week  # with only the messages to show, as news or as context
    passed_over: tuple[Event, ...] = ()
    after_gap: frozenset[str] = frozenset()  # the keys of those shown that follow one which is not


def worth_of(week: Week) -> dict[str, float]:
    """By key, how likely a model is to need each message, for its length. It needs every task and pasted meeting."""
    messages, pasted = signals_of(week), PastedMeetings(week.roster)
    needed = set(_needed(messages))

    def worth(message: Signals, features: set[str]) -> float:
        event = message.event
        if event.task or pasted.split([event]) != [event]:
            return math.inf
        tokens = min(ROW_TOKENS + estimate(TranscriptLine.of(event).text), MOST_TOKENS)
        return _trained()(features) * math.sqrt(USUAL_TOKENS / tokens) + BONUS * (event.key in needed)

    described = zip(messages, features_of(messages, week.todos), strict=True)
    return {message.event.key: worth(message, features) for message, features in described}


def select(week: Week, worth: dict[str, float], least: float = LEAST_WORTH) -> Selection:
    """The messages that are worth at least `least`, and those that they reply to. Attachments go with their message."""
    events = sorted(week.all_events, key=lambda event: event.time)
    wanted = {(event.chat, event.message) for event in events if worth[event.key] >= least}
    wanted |= {(event.chat, event.reply_to or "") for event in week.events if worth[event.key] >= least}
    kept = {event.key for event in events if (event.chat, event.message) in wanted}
    previous: dict[tuple[str, str | None], str] = {}
    after_gap = set()
    for event in events:
        if event.key in kept and previous.get((event.chat, event.topic), event.key) not in kept:
            after_gap.add(event.key)
        previous[event.chat, event.topic] = event.key
    news, earlier = ([event for event in some if event.key in kept] for some in (week.events, week.earlier))
    passed_over = tuple(event for event in week.events if event.key not in kept)
    return Selection(replace(week, events=news, earlier=earlier), passed_over, frozenset(after_gap))


def _needed(messages: Iterable[Signals]) -> Iterator[str]:
    """The keys of what the built-in extractor cites, of possible reports, and of likely work's possible subjects."""
    for message in messages:
        if message.is_cited or message.report > MIN_REPORT:
            yield message.event.key
        if message.work > LIKELY_WORK:
            yield from (key for key, chance in message.subjects.items() if chance >= MIN_SUBJECT)


@cache
def _trained() -> Scorer:
    return Scorer(json.loads((files(__package__) / "weights.json").read_text(encoding="utf-8")))
