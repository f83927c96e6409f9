"""Calls each parser as the product does, with one text as all that varies."""

import tempfile
from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path

from agent.assistant import grounding
from agent.assistant.fact_check import FactCheck
from agent.extractors.builtin.extractor import BuiltinExtractor
from agent.extractors.llm import ModelExtractor
from agent.language.asked_periods import find_period
from agent.language.deadlines.search import find_deadlines, read_date
from agent.language.issue_keys import find_issues, read_issue
from agent.language.names import Names
from agent.language.recurrences import read_recurrence
from agent.language.schedules import find_schedules
from agent.language.search_words import Query
from agent.language.times_of_day import read_time
from agent.memory.contradictions import conflict
from agent.memory.gate import MAX_TEXT
from agent.memory.statements import read_statement
from agent.model.replies import json_in, shows_thinking, unwrapped
from agent.perception.absences import read_absence
from agent.perception.acts import read_acts
from agent.perception.commands import MAX_LENGTH, read_command
from agent.perception.corrections import read_corrections
from agent.perception.documents import format_of
from agent.perception.documents.decoding import cleaned
from agent.perception.questions.known import Known
from agent.perception.questions.reading import read_question
from agent.planning.planner_replies import read_reply
from agent.planning.research_plans import revised
from agent.planning.triage import triage
from agent.tools.catalogue import TOOLS, read_call
from agent.weekly_run import extract_and_check
from bot.platforms.slack.canvases import canvas_as_markdown
from bot.platforms.slack.messages import events_of
from bot.platforms.slack.workspace import Workspace
from bot.trackers.github import body, escaping
from bot.trackers.jira import text as jira
from bot.trackers.linear import text as linear
from domain.answers import ToolError
from domain.events import Chat, Event
from domain.extraction import Week
from domain.media import Hints
from domain.models import Reply, ToolCall
from domain.people import Person, Roster
from domain.requests import Request
from domain.research import ResearchPlan
from domain.todos import Todo
from domain.trackers import IssueFields, NewIssue, TrackerSettings
from tests.support import exports, sample_team
from tests.support.sample_team import ANA, LAUNCH, MONDAY, PRIYA, TOM
from tests.support.slack import posts

TRACKERS = (TrackerSettings("github", "acme/launch"), TrackerSettings("linear", "ENG"))
PEOPLE = (*sample_team.PEOPLE, Person(("telegram:5",), "王芳"))
TEAM = replace(sample_team.TEAM, people=PEOPLE, tracker=TRACKERS[1])
ROSTER, NAMES = Roster(PEOPLE), Names(PEOPLE)
TODO = Todo("Send the budget to finance", LAUNCH, MONDAY, "T-1", PRIYA)
KNOWN = Known(TEAM, PEOPLE, sample_team.CHAT_NAMES, [TODO.title])
WORKSPACE = Workspace(lambda user: {"id": user, "real_name": posts.PEOPLE.get(user)}, lambda _: "launch")


@dataclass(frozen=True)
class RepeatingModel:
    reply: str
    context: int = 32_000

    def ask(self, *_, **__):
        return Reply(self.reply)


def deadlines(text):
    find_deadlines(text, MONDAY, TEAM), read_date(text, MONDAY, TEAM), find_period(text, MONDAY, TEAM)
    find_schedules(text), read_recurrence(text), read_time(text), read_absence(text, MONDAY, TEAM)


def command(text):
    read_command(_request(text), TEAM, ROSTER)


def act(text):
    list(read_acts(_request(text), TEAM, ROSTER))


def question(text):
    read_question(_request(text), KNOWN), triage(text, 32_000), Query.of(text)


def correction(text):
    read_corrections(_event(text), TEAM, ROSTER, ["T-1", "T-2", "T-3"])


def fact(text):
    """A fact comes in a command, so it is no longer than one."""
    read_statement(text[:MAX_LENGTH], NAMES, PEOPLE[0]), conflict(text[:MAX_TEXT], "Tom looks after billing")


def chat(text):
    """A form feed parts one message from the next."""
    return extract_and_check(_week(*text.split("\f", 5)), BuiltinExtractor())


def chat_with_model(text):
    reply = '{"todos": [{"messages": [1], "title": "Send the report", "quote": "send the report", "owner": "Tom"}]}'
    extract_and_check(_week(text), _model_extractor(reply))


def document(text):
    format_of("notes.txt", "").read(cleaned(text), Hints(names=tuple(person.name for person in PEOPLE)))


def slack_markup(text):
    for message in (posts.said(posts.ANA, text), posts.form(text), posts.mail(text)):
        events_of(message, "C1", WORKSPACE)


def slack_canvas(text):
    canvas_as_markdown(text, WORKSPACE)


def slack_export(text):
    with tempfile.TemporaryDirectory() as folder:
        exports.write(posts.export(Path(folder)) / "launch" / "2026-03-09.json", text.encode())
        exports.read(Path(folder))


def telegram_export(text):
    with tempfile.TemporaryDirectory() as folder:
        exports.read(exports.write(Path(folder) / "result.json", text.encode()))


def issue_references(text):
    for tracker in TRACKERS:
        list(find_issues(text, tracker)), read_issue(text, tracker)


def tracker_text(text):
    issue = NewIssue("marker", IssueFields(text), (text,))
    body.new_body(issue), body.due_in(text), body.with_due(text, MONDAY.date())
    body.note_in(text, "owner"), body.with_note(text, "owner", text)
    jira.summary_of(text), jira.description_of(issue), jira.plain_description(text), linear.description_of(issue)
    for tracker in (escaping, linear):
        tracker.escape_title(text), tracker.unescape_title(text)


def week_reply(text):
    week = _week("I'll send the budget by Friday 3pm, and every Monday", "We ship on Monday")
    extract_and_check(week, _model_extractor(text))


def planner_reply(text):
    steps = [step.as_step() for step in read_reply(text).steps or ()]
    revised(ResearchPlan(), steps, TOOLS)


def tool_call(text):
    for name in TOOLS:
        with suppress(ToolError):
            read_call(ToolCall("1", name, text))


def answer(text):
    shows_thinking(text), json_in(unwrapped(text)), list(grounding.findings(text, {}, TODO.title))
    list(FactCheck(["T-1 is due 2026-03-12"], MONDAY.date(), NAMES, 3).findings(text))


def _event(text, number=0):
    return Event(LAUNCH, str(number + 1), (PRIYA, TOM)[number % 2], MONDAY.replace(minute=number), text)


def _request(text):
    return Request(Chat(LAUNCH, "launch"), _event(text), ANA, text)


def _week(*texts):
    return Week(TEAM, ROSTER, [_event(text, number) for number, text in enumerate(texts)], todos=[TODO])


def _model_extractor(reply):
    return ModelExtractor(RepeatingModel(reply), BuiltinExtractor(), budget=10**6, parallel=1)
