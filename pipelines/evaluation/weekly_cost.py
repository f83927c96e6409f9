"""Estimates the tokens that a model would use in a week, from the stored chat or a typical week. No model is called."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from datetime import timedelta
from itertools import cycle

from agent.extractors.llm import ModelExtractor
from agent.extractors.llm.extractor import count_messages
from domain.extraction import Week
from domain.teams import Language
from domain.todos import Todo
from domain.traces import Usage
from pipelines.core.app import App
from pipelines.evaluation.case_files import TUNED, read_case
from pipelines.todos.extractor_input import CONTEXT_EVENTS, week_of
from storage import events, teams

FEWEST_MESSAGES = 20  # fewer say nothing about a week
MOST_EVENTS = 50_000
TYPICAL_MESSAGES = 500
TYPICAL_TODOS = 20
WORKING_DAYS, WORKING_HOURS = 5, 8


@dataclass(frozen=True, slots=True)
class WeeklyCost:
    team: str | None  # None for the typical week
    messages: int
    as_it_happens: Usage  # read every WEEKLOOP_MODEL_INTERVAL minutes, as the running bot does
    at_once: Usage


def weekly_costs(app: App, language: Language) -> list[WeeklyCost]:
    """The cost of each team's last stored week, or else of a typical week in this language. It needs a model."""
    with app.db.read() as session:
        names = [row.name for row in teams.every(session)]
    return [cost for name in names if (cost := _of_team(app, name))] or [_of_typical_week(app, language)]


def _of_team(app: App, team: str) -> WeeklyCost | None:
    with app.transaction(team, write=False) as tx:
        newest = events.latest(tx.session, team, None, None, 1)
        said = newest and events.latest(tx.session, team, newest[0].time - timedelta(days=7), None, MOST_EVENTS)
        if count_messages(said) < FEWEST_MESSAGES:
            return None
        whole = week_of(tx, said)
    return _cost(app, team, whole)


def _of_typical_week(app: App, language: Language) -> WeeklyCost:
    """An invented team's messages, repeated and spread evenly over working hours."""
    case = read_case(TUNED / ("saas-launch.json" if language == "en" else "factory.json"))
    talk = [event for week in case.weeks for event in week]
    start, said = talk[0].time, []
    for number, event in zip(range(TYPICAL_MESSAGES), cycle(talk)):
        day, hour = divmod(number * WORKING_DAYS * WORKING_HOURS / TYPICAL_MESSAGES, WORKING_HOURS)
        said.append(replace(event, message=str(number), time=start + timedelta(day, hours=hour), reply_to=None))
    labels = zip(range(1, TYPICAL_TODOS + 1), cycle(case.labels))
    todos = [Todo(label.title, talk[0].chat, start, f"T-{number}") for number, label in labels]
    return _cost(app, None, Week(case.team, case.roster, said, todos=todos))


def _cost(app: App, team: str | None, week: Week) -> WeeklyCost:
    extractor = app.extractor(week.team.name)
    assert isinstance(extractor, ModelExtractor)
    interval = timedelta(minutes=app.settings.weekloop_model_interval or 1)
    pieces = _readings(week, interval)
    return WeeklyCost(team, count_messages(week.events), _expected(extractor, pieces), _expected(extractor, [week]))


def _readings(week: Week, interval: timedelta) -> Iterator[Week]:
    """The week as the running bot reads it: a piece after each interval in which something was said."""
    said, first = week.events, 0
    for end in range(1, len(said) + 1):
        if end == len(said) or said[end].time - said[first].time >= interval:
            earlier = [*week.earlier, *said[:first]][-CONTEXT_EVENTS:]
            yield replace(week, events=said[first:end], earlier=earlier)
            first = end


def _expected(extractor: ModelExtractor, readings: Iterable[Week]) -> Usage:
    usage = Usage()
    for reading in readings:
        usage += extractor.plan(replace(reading, tokens_spent=usage.tokens)).expected
    return usage
