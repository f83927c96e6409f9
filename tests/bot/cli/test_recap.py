"""weekloop recap, on a team that is known only from exports."""

from tests.support.model.server import Fail, ModelServer
from tests.support.slack.posts import ANA, TOM, export, said

FIRST_WEEK = (
    said(TOM, "I'll fix the login bug by Thursday", 2),
    said(TOM, "I fixed the login bug", 4),
    said(ANA, "I'll send the budget by next Tuesday", 5),
)
SECOND_WEEK = (
    said(ANA, "I sent the budget", 10),
    said(TOM, "I'll book the venue by next Wednesday", 12),
    said(ANA, "We decided to hold the launch in Lisbon.", 13),
)


def test_it_prints_the_latest_period_as_of_its_end(weekloop, tmp_path):
    weekloop("digest", export(tmp_path / "one", *FIRST_WEEK), "--yes")
    for _ in range(2):  # the second run reads nothing, and is no period
        weekloop("digest", export(tmp_path / "two", *SECOND_WEEK), "--yes")

    ran = weekloop("recap")
    assert ran.status == 0
    assert ran.out.split("\n\n")[1:] == [
        "Done (1)\n• Ana Ruiz: Send the budget (T-2)",
        "Next week, Mon 16 Mar – Sun 22 Mar (1)\n• Tom Becker: Book the venue (T-3; due Wed 18 Mar)",
        "Decisions (1)\n1. We decided to hold the launch in Lisbon\n",
    ]


def test_a_model_adds_a_paragraph_and_its_failure_only_a_warning(weekloop, tmp_path, monkeypatch):
    weekloop("digest", export(tmp_path / "one", *FIRST_WEEK), "--yes")
    plain = weekloop("recap").out
    with ModelServer() as model:
        for name, value in model.env.items():
            monkeypatch.setenv(name, value)
        model.queue(Fail(401), "The login bug is fixed [T-1].")
        failed, summarised = weekloop("recap"), weekloop("recap")

    assert (failed.status, failed.out) == (0, plain)
    assert "no opening paragraph" in failed.err
    assert summarised.out.split("\n\n")[1] == "The login bug is fixed [T-1]."
