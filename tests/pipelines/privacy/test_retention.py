import pytest

from pipelines.privacy import erasure, retention
from tests.pipelines.privacy.planting import HOLDERS, MARKER, plant
from tests.pipelines.privacy.two_teams import ANA, PRIYA, PRIYA_ON_TELEGRAM, REVIEW, SALES, TOM
from tests.support.stored_text import files_holding, tables_holding


def after(team, days):
    team.wait(days=days)
    retention.apply(team.app)
    team.run_jobs()


@pytest.mark.both_databases
def test_after_ninety_days_only_todos_and_proposals_still_quote_and_a_waiting_digest_can_be_approved(team):
    heard, waiting = plant(team)
    after(team, 89)
    assert tables_holding(team.db, MARKER) >= HOLDERS

    after(team, 2)
    for again in heard:
        team.redeliver(again)

    # The waiting digest's card, and the nickname, which has a lifetime of its own.
    assert tables_holding(team.db, MARKER) == {
        "todos",
        "proposals",
        "changes_set_aside",
        "audit",
        "deliveries",
        "memories",
    }
    for words in (f"{before} {MARKER}" for before in ("decided on", "spoken", "say", "shared", "team,", "paint the")):
        assert (tables_holding(team.db, words), files_holding(team.db, words)) == (set(), set())
    assert "deliveries" not in tables_holding(team.db, f"{MARKER} willing")
    team.press(waiting, "Approve all", ANA)
    assert [todo.evidence[0].quote for todo in team.ledger().values()] == [
        f"I'll send the budget, {MARKER} willing",
        f"I'll ring the {MARKER}",
        "I'll book the venue",
    ]


def test_each_team_has_its_own_period_counted_from_storage(team):
    team.say(TOM, "an old import", time=team.now.replace(year=2020))
    team.say(TOM, MARKER, chat=SALES)

    after(team, 31)

    assert "events" in tables_holding(team.db, "an old import")
    assert (tables_holding(team.db, MARKER), files_holding(team.db, MARKER)) == (set(), set())
    assert [post.text for post in team.posts] == ["1 message was cleared after 30 days before any digest had read it."]


def test_a_purged_message_is_not_read_again_under_the_id_that_an_export_gives_it(team):
    heard = team.say(PRIYA_ON_TELEGRAM, MARKER, chat=SALES)
    after(team, 31)

    team.redeliver(heard, message="90210")

    assert not tables_holding(team.db, MARKER)


def test_an_erasure_still_finds_the_quotations_of_purged_messages(team):
    team.upload(PRIYA, f"The minutes say {MARKER}.")
    found = team.ask(ANA, "search minutes", chat=REVIEW)
    after(team, 91)
    assert MARKER in found.text

    erasure.erase(team.app, [PRIYA], "terminal")
    team.run_jobs()

    assert MARKER not in found.text
