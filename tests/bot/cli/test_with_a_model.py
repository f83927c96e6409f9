import pytest

from bot.cli.setup.doctor import run_checks
from pipelines.evaluation.case_files import TUNED, read_case
from tests.support.model.perfect import PerfectModel
from tests.support.model.server import Fail
from tests.support.model.weeks import answer, entry, line_with
from tests.support.terminal import typed_into


def budget(request, **fields):
    said = {"owner": "Priya Nair", "due_words": "by Thursday"} | fields
    return answer(entry(messages=[line_with("budget", request, context=True)], **said))


@pytest.fixture
def server(serve, monkeypatch):
    server = serve(script=budget)
    for name, value in server.env.items():
        monkeypatch.setenv(name, value)
    return server


@pytest.fixture
def digest(weekloop, first_week):
    return lambda *options: weekloop("digest", first_week, *options)


def test_an_estimate_calls_no_model_and_leaves_the_week_to_be_digested(server, digest, monkeypatch):
    monkeypatch.setenv("WEEKLOOP_PROMPT_PRICE", "2")
    estimate = digest("--estimate", "--json").json["estimate"]
    assert "Model calls: about 1." in digest("--estimate").out
    assert server.requests == []
    assert estimate["cost"] == pytest.approx(estimate["prompt_tokens"] * 2e-6)

    ran = digest("--yes", "--json")
    assert ran.todos("owner", "due") == [("Priya Nair", "2026-03-12")]
    stats = ran.json["stats"]
    assert (stats["messages"], stats["model_calls"]) == (estimate["messages"], estimate["model_calls"]) == (3, 1)
    assert stats["prompt_tokens"] <= estimate["prompt_tokens"] <= 2 * stats["prompt_tokens"]


def test_without_a_model_a_digest_costs_nothing(digest):
    assert "costs nothing" in digest("--estimate").out


def test_the_digest_says_what_the_model_failed_on_and_why(server, digest):
    server.script = Fail(401)
    shown = " ".join(digest().out.replace("│", " ").split())
    assert "The model failed on 3 messages" in shown
    assert "OPENAI_API_KEY" in shown


def test_approving_everything_does_not_let_an_invention_in(server, digest):
    server.script = lambda request: budget(request, owner="Zed Nobody")
    shown = " ".join(digest().out.replace("│", " ").split())
    assert "Nobody on the team is called “Zed Nobody”" in shown
    assert "Corrections asked of the model: 2" in shown
    assert digest("--yes", "--json").todos("title") == []


def test_eval_scores_the_model_and_says_when_the_score_is_not_its_own(server, weekloop):
    case = TUNED / "bakery.json"
    server.script = PerfectModel(read_case(case))
    assert "Not the model's own" not in weekloop("eval", case).out
    assert server.requests
    server.script = Fail(401)
    assert "Not the model's own score" in weekloop("eval", case).out


@pytest.mark.parametrize(("reply", "verdict"), [({"ready": True}, None), (Fail(404), "WEEKLOOP_MODEL")])
def test_doctor_asks_the_model_each_time(server, reply, verdict):
    server.queue({"ready": True}, reply)
    *_, check = (check for _ in range(2) for check in run_checks(None, None) if check.subject.startswith("Model"))
    assert verdict in check.fix if verdict else check.fix is None


def with_doubts(request):
    """A sure todo, and two that the model hardly believes in."""
    unsure = {"redirect": "Fix the signup redirect", "screenshots": "Update the screenshots"}
    entries = (entry(title, [line_with(word, request)], confidence=0.2) for word, title in unsure.items())
    return answer(*budget(request)["todos"], *entries)


def test_json_lists_the_suggestions_that_yes_leaves_out(server, digest, ledger):
    server.script = with_doubts
    printed = digest("--yes", "--json").json
    assert [(todo["id"], todo["change"]) for todo in printed["suggestions"]] == [(None, "new")] * 2
    assert printed["suggestions"][0].keys() == printed["todos"][0].keys()
    assert ledger("id") == [("T-1",)]
    assert digest("--json").json["suggestions"] == []


def test_at_the_terminal_suggestions_are_folded_until_asked_for_and_one_key_takes_one_in(server, digest, ledger):
    server.script = with_doubts
    folded = digest().out
    assert "Possibly (2)" in folded
    assert "screenshots" not in folded

    shown = typed_into(["review"], ["p", "p 2", "p 2", "a"])

    assert "“I'll fix the signup redirect by March 18.”" in shown
    assert "P-2 is not in this draft." in shown
    assert ledger("id", "title")[1:] == [("T-2", "Update the screenshots")]
