"""weekloop ask"""

import pytest

from tests.support.model.server import Fail, ModelServer, calls
from tests.support.terminal import typed_into

PLAN = [calls("propose_change", action="complete", todos=[todo]) for todo in ("T-1", "T-2")] + ["ok"]


@pytest.fixture
def name_model(weekloop, first_week, monkeypatch):
    """Three approved todos. The model is named only when the test calls this."""
    weekloop("digest", first_week, "--yes")
    with ModelServer() as server:

        def named(*replies):
            for name, value in server.env.items():
                monkeypatch.setenv(name, value)
            server.queue(*replies)

        yield named


@pytest.mark.usefixtures("name_model")
def test_commands_and_a_search_need_no_model(weekloop, ledger):
    assert "pricing page" in weekloop("ask", "Wei's todos").out
    searched = weekloop("ask", "what", "happened", "with", "the", "budget?").out
    assert "About “budget” (1)" in searched
    assert "Try asking: “Open todos”" in weekloop("ask", "sing about penguins").out
    assert "I'll send the budget" in searched
    assert "Marked as done" in weekloop("ask", "done T-1").out
    for words in ("assign T-2 to Wei", "add todo: Priya to order the cake"):
        assert "weekloop review" in weekloop("ask", words).out
    assert [weekloop("ask", words).status for words in ("done T-9", "my todos", "digest", " ")] == [2] * 4
    assert "who “me” is" in weekloop("ask", "I am out until Monday").err

    weekloop("review", "--yes")
    owners = [("done", "Priya Nair"), ("open", "Wei Chen"), ("open", "Wei Chen"), ("open", "Priya Nair")]
    assert ledger("status", "owner") == owners


@pytest.mark.usefixtures("name_model")
def test_the_same_title_and_owner_are_added_again_only_with_another_date(weekloop, ledger):
    for day in ("2096-03-02", "2096-03-02", "2096-03-09"):
        weekloop("ask", f"add todo: Priya to order the cake by {day}")
        weekloop("review", "--yes")
    cake = ("Order the cake", "Priya Nair")
    assert ledger("title", "owner", "due")[3:] == [(*cake, "2096-03-02"), (*cake, "2096-03-09")]


def test_a_plan_is_confirmed_at_a_prompt_and_never_without_one(weekloop, ledger, name_model):
    name_model(calls("search_messages", words="screenshots"), "Wei does [S1].", *PLAN)
    assert "#design" in weekloop("ask", "who looks after the screenshots?").out
    assert "Run this in a terminal" in weekloop("ask", "wrap up the first two").out
    assert ledger("status") == [("open",)] * 3

    name_model(*PLAN)
    assert "Here is what I did" in typed_into(["ask", "wrap up those two"], ["maybe", "1", "y"])
    assert ledger("status") == [("open",), ("done",), ("open",)]


def test_a_dead_model_is_a_failure_with_its_cause_in_the_trace(weekloop, name_model):
    name_model(Fail(401))
    ran = weekloop("ask", "what did we decide?")
    assert (ran.status, ran.out[:5]) == (1, "Sorry")
    assert "OPENAI_API_KEY" in weekloop("trace").out
