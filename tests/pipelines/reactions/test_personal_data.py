"""Retention, erasure, opting out and the person export cover reactions."""

import pytest

from pipelines.privacy import erasure, retention
from pipelines.privacy.person_export import export_person
from tests.support.sample_team import ANA, PEOPLE, TOM, WEI
from tests.support.stored_text import tables_holding


@pytest.fixture
def asked(team):
    asked = team.say(ANA, "Tom, can you fix the zanzibar redirect by Thursday?")
    team.react(asked, TOM, emoji="🫡")
    team.react(asked, WEI, emoji="👌")
    team.approve(team.draft())
    return asked


@pytest.mark.both_databases
def test_erasing_somebody_removes_their_reactions_and_keeps_the_message(team, asked):
    team.ask(ANA, "why T-1")
    assert tables_holding(team.db, "🫡") >= {"events", "todos", "deliveries"}
    assert erasure.erase(team.app, [TOM], ANA) == 0
    assert tables_holding(team.db, "🫡") == set()
    assert "events" not in tables_holding(team.db, TOM)
    assert [cited.quote for cited in team.todo("T-1").evidence] == [asked.text]

    team.react(asked, TOM)
    assert "events" not in tables_holding(team.db, TOM)


def test_erasing_the_author_removes_the_words_that_a_reaction_quotes(team, asked):
    assert erasure.erase(team.app, [ANA], ANA) == 1
    assert team.todo("T-1").evidence == ()
    assert tables_holding(team.db, "can you fix") == tables_holding(team.db, "👌") == set()


def test_reactions_expire_with_the_messages_and_do_not_come_back(team, asked):
    team.wait(days=91)
    retention.apply(team.app)
    team.react(asked, WEI, emoji="👌")
    assert tables_holding(team.db, "👌") == set()


def test_a_persons_export_lists_their_reactions_and_nobody_elses(team, asked):
    ana, tom = (export_person(team.app, each)["teams"]["launch"] for each in PEOPLE if each.id in (ANA, TOM))
    assert [(each["message"], each["emoji"]) for each in tom["reactions"]] == [(asked.message, "🫡")]
    assert tom["messages"] == tom["quotations"] == []
    assert len(ana["messages"]) == 1
    assert "🫡" not in str(ana)
