"""The triage of a request, and the checks on what a planner writes."""

import json
from contextlib import suppress
from dataclasses import replace

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from agent.planning.planner_replies import UnusableReplyError, read_reply
from agent.planning.research_plans import MAX_STEPS_EVER, ended, next_batch, revised, struck
from agent.planning.triage import triage
from domain.research import ResearchPlan, ResearchState, ResearchStep

TOOLS = ("look", "draft")
DEPENDENT = [
    "find what we promised Acme, see which of it slipped and why, and draft a nudge to each owner",
    "Which todos are blocked? Find out what each is waiting for.",
    "check whether the venue is confirmed and then close the todo",
    "if Bo hasn't sent the budget, move it to Monday",
    "who is overloaded? give their undated todos to Wei",
    "compare what we planned last week with what got done",
    "could you look through the pricing thread and add a todo for anything we missed",
    "找出我们答应 Acme 的事，看看哪些延期了、为什么，再催一下各个负责人",
    "哪些待辦逾期了？把它們改到週五",
    "如果场地还没定就交给小王",
]
SIMPLE = [
    "what did we decide about pricing?",
    "what is blocked and why?",
    "thanks, and who owns it?",
    "check if the venue is booked",
    "move the venue to Friday if you can",
    "close the budget, push the rest to Friday, then tell them",
    "what did Tom and Priya finish last week?",
    "上线为什么推迟了？",
    "把预算改到周五，然后通知大家",
]


@pytest.mark.parametrize("words", DEPENDENT + SIMPLE)
def test_only_a_request_whose_parts_build_on_each_other_is_planned(words):
    assert triage(words, 16_384).needs_plan is (words in DEPENDENT)
    assert not triage(words, 4096).needs_plan


def step(number, *after, tool="look", **fields):
    return replace(ResearchStep(number, f"thing {number}", tool, "ids", "all are listed", after), **fields)


UNDER_WAY = ResearchPlan(
    (
        step(1, state=ResearchState.FINISHED, calls=("{}",)),
        step(2, state=ResearchState.STRUCK),
        step(3, state=ResearchState.FAILED),
        step(4, 3),
    )
)


@pytest.mark.parametrize(
    ("steps", "finding"),
    [
        ([step(5, tool="shell")], "may use only"),
        ([step(1)], "is taken"),
        ([step(5, 6), step(6, 5)], "neither finished nor listed before"),
        ([step(5, 2)], "neither finished"),
        ([step(5, 3)], "neither finished"),
        ([step(5, calls=("{}",))], "repeats step 1"),
        ([step(5, object="Thing 2")], "which is struck"),
        ([step(number) for number in range(4, 10)], "at most 5"),
    ],
)
def test_a_revision_is_checked(steps, finding):
    with pytest.raises(UnusableReplyError, match=finding):
        revised(UNDER_WAY, steps, TOOLS)


def test_changes_are_drafted_in_the_order_of_the_plan():
    steps = (step(1), step(2, 1, tool="draft"), step(3, tool="draft"), step(4))
    assert [each.number for each in next_batch(ResearchPlan(steps, ("draft",)))] == [1, 4]


def test_a_step_held_up_by_a_failure_is_not_called_needless():
    assert ended(UNDER_WAY).steps[3].state is ResearchState.NOT_DONE


NUMBERS = st.integers(1, 12)
STEPS = st.lists(st.builds(lambda n, after: step(n, *after), NUMBERS, st.lists(NUMBERS, max_size=1)), max_size=4)


@settings(derandomize=True, max_examples=60)
@given(st.lists(STEPS | NUMBERS | st.none(), max_size=12))
def test_whatever_is_revised_or_struck_ended_steps_are_kept_and_the_rest_can_run(moves):
    plan = ResearchPlan()
    for move in moves:
        kept = {each for each in plan.steps if not each.state.is_open}
        if isinstance(move, list):
            with suppress(UnusableReplyError):
                plan = revised(plan, move, TOOLS)
        elif move:
            plan = struck(plan, move)
        else:
            plan = plan.with_steps(*(replace(each, state=ResearchState.FINISHED) for each in next_batch(plan)))
        assert kept <= set(plan.steps)
        assert len({each.number for each in plan.steps}) == len(plan.steps) <= MAX_STEPS_EVER
        assert bool(next_batch(plan)) == bool(plan.open_steps)


@pytest.mark.parametrize("text", ['{"steps": [{"id": 1}]}', '{ "decision": "keep", "calls": {"2": [', "[{}]"])
def test_a_broken_reply_is_never_taken_for_the_answer(text):
    with pytest.raises(UnusableReplyError):
        read_reply(text)


def test_the_answer_may_come_in_plain_sentences_or_in_json():
    assert read_reply("Two slipped [T-1].") == read_reply(
        json.dumps({"decision": "finish", "answer": "Two slipped [T-1]."})
    )
