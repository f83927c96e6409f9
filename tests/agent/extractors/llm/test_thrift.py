"""The thrifty setting: which messages the model is shown, and what is said of the others."""

from dataclasses import replace
from datetime import timedelta

import pytest

from agent.extractors.builtin.extractor import BuiltinExtractor
from agent.extractors.llm.thrift.selection import select, worth_of
from agent.weekly_run import extract_and_check
from domain.extraction import Caveat
from domain.todos import Todo
from pipelines.evaluation.case_files import TUNED, read_case
from pipelines.evaluation.replay import weeks_as_read
from tests.support.model.perfect import rows_in
from tests.support.model.server import Fail
from tests.support.model.weeks import MONDAY, answer, chatter, entry, events_of, line_with, week_of

BUDGET = "Priya: I'll send the budget to finance by Thursday."
IDLE = [line.replace(" in random", "") for line in chatter(30)]


def shown(week):
    picked = select(week, worth_of(week)).week
    return [event.text for event in (*picked.earlier, *picked.events)]


def words(lines):
    return [line.partition(": ")[2] for line in lines]


@pytest.mark.parametrize(
    "talk",
    [
        ("Ana: The signup redirect is broken on Safari", "Tom: I'll fix it tomorrow"),
        ("Ana: Priya, can you send the budget to finance?", "Priya: ok"),
        ("Ana: 注册页面的跳转坏了", "Tom: 我明天修一下"),
        ("Ana: Priya 麻烦周五前把预算发给财务", "Priya: 好的"),
    ],
)
def test_work_is_picked_with_its_subject_and_its_short_reply_and_idle_talk_is_not(talk):
    picked = shown(week_of(*IDLE, *talk, *IDLE))
    assert set(words(talk)) <= set(picked)
    assert len(picked) <= 6


@pytest.mark.parametrize(
    ("title", "report"), [("Book the venue", "venue is sorted"), ("把预算发给财务", "预算财务那边收到了")]
)
def test_a_report_on_an_open_todo_is_picked(title, report):
    todo = Todo(title, "slack:launch", MONDAY - timedelta(days=3), "T-1", owner="slack:Tom")
    assert report in shown(week_of(*IDLE, f"Tom: {report}", *IDLE, todos=[todo]))


def test_a_piece_gets_the_subject_that_an_earlier_piece_held_and_the_root_of_its_thread():
    root, *idle, problem, promise, other = events_of(
        "Ana: Photos from Lisbon", *IDLE, "Ana: The signup redirect is broken", "Tom: I'll fix it tomorrow", BUDGET
    )
    picked = shown(week_of(promise, replace(other, reply_to=root.message), earlier=[root, *idle, problem]))
    assert {root.text, problem.text} <= set(picked)
    assert len(picked) <= 6


@pytest.mark.parametrize("name", ["messy-slack-billing", "zh-messy-sre"])
def test_the_model_sees_all_that_the_built_in_extractor_would_cite(name):
    week = weeks_as_read(read_case(TUNED / f"{name}.json"), BuiltinExtractor().extract)[-1]
    cited = {each.key for change in BuiltinExtractor().extract(week).changes for each in change.evidence}
    passed_over = {event.key for event in select(week, worth_of(week)).passed_over}
    assert cited
    assert passed_over
    assert cited.isdisjoint(passed_over)


def test_gaps_are_marked_and_counted_and_the_plan_knows_the_saving(serve, start):
    server = serve(script=lambda request: answer(entry(messages=[line_with("budget", request)], owner="Priya")))
    week, thrifty = week_of(*IDLE * 4, BUDGET), start(server, weekloop_model_thrifty=True).extractor("launch")
    found = extract_and_check(week, thrifty)
    [request] = server.requests
    assert [change.after.owner for change in found.changes] == ["slack:Priya"]
    assert found.caveats == (Caveat("model_thrifty", str(121 - len(rows_in(request)))),)
    assert request.last.count("\n…\n") == 1
    assert '"…" stands for' in request.text
    assert thrifty.plan(week).expected.tokens < replace(thrifty, thrifty=False).plan(week).expected.tokens / 2


def test_the_built_in_extractor_still_stands_in_for_a_model_that_fails(serve, start):
    extractor = start(serve(script=Fail(400)), weekloop_model_thrifty=True).extractor("launch")
    found = extract_and_check(week_of(*IDLE, BUDGET), extractor)
    assert [change.after.title for change in found.changes] == ["Send the budget to finance"]
    assert [caveat.code for caveat in found.caveats] == ["model_failed", "model_cause", "model_thrifty"]
