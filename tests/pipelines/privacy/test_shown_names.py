"""Words that are stored under a name alone, as a forward from a hidden account is."""

import pytest

from pipelines.privacy import erasure, persons, retention
from tests.pipelines.privacy.planting import MARKER
from tests.pipelines.privacy.two_teams import ANA, LAUNCH, PRIYA, SALES, TOM
from tests.support.changes import new_todo
from tests.support.stored_text import tables_holding


def forward(team, name, text=f"I'll ring the {MARKER}", **options):
    return team.say(None, text, forwarded=True, forwarded_by=TOM, speaker_name=name, **options)


def erase(team, who):
    messages = erasure.erase(team.app, team.read(persons.find, who).accounts, "terminal")
    team.run_jobs()
    return messages


@pytest.mark.both_databases
def test_words_under_a_name_are_exported_erased_and_not_stored_again(team, weekloop):
    team.say(PRIYA, "Morning")
    said = forward(team, "Priya Nair")
    forward(team, "priya")
    forward(team, "Priya Shah", "somebody else")
    team.press(team.digest(new_todo(said, "Ring them")), "Approve all", ANA)
    team.ask(TOM, "help", parent=said, reply_to=said.message)
    assert tables_holding(team.db, MARKER) >= {"events", "todos", "requests"}
    held = weekloop("export-person", "Priya Nair").json["teams"]["launch"]
    assert all(MARKER in str(held[kind]) for kind in ("messages", "replied_to", "quotations"))

    assert erase(team, "Priya Nair") == 3
    team.redeliver(said)
    team.ask(TOM, "help", parent=forward(team, "Priya Nair"))

    assert tables_holding(team.db, MARKER) == set()
    assert "events" in tables_holding(team.db, "somebody else")


def test_a_team_that_never_met_them_is_reached_by_their_full_name(team):
    team.meet(LAUNCH, "launch", {"slack:USAM": "Sam Lee"})
    transcript = f"WEBVTT\n\n00:01.000 --> 00:04.000\n<v Sam Lee>I'll call the {MARKER}."
    team.upload("telegram:44", transcript, chat=SALES)
    forward(team, "Sam", "a stranger", chat=SALES)

    assert erase(team, "Sam Lee") == 1
    team.upload("telegram:44", transcript, chat=SALES)

    assert tables_holding(team.db, MARKER) == set()
    assert "events" in tables_holding(team.db, "a stranger")


def test_a_name_that_two_members_share_is_not_guessed_at(team):
    team.meet(LAUNCH, "launch", {"slack:USAM1": "Sam Lee", "slack:USAM2": "Sam Lee"})
    forward(team, "Sam Lee")

    assert erase(team, "slack:USAM1") == 0


def test_somebody_known_only_by_name_is_erased_also_after_retention_and_can_be_read_again(team, weekloop):
    team.press(team.digest(new_todo(forward(team, "Jo Bloggs"), "Ring them")), "Approve all", ANA)
    team.wait(days=91)
    retention.apply(team.app)
    assert MARKER in team.todo("T-1").evidence[0].quote

    assert "Jo Bloggs (known by name only)" in weekloop("erase", "jo bloggs").err
    erase(team, "jo bloggs")
    forward(team, "JO BLOGGS")
    assert tables_holding(team.db, MARKER) == set()

    weekloop("erase", "Jo Bloggs", "--read-again")
    forward(team, "Jo Bloggs")
    assert "events" in tables_holding(team.db, MARKER)
