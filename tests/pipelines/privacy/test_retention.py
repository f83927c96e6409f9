from dataclasses import replace

import pytest

from pipelines.privacy import erasure, retention
from tests.pipelines.privacy.planting import HOLDERS, MARKER, plant
from tests.support.house import ANA, PRIYA, PRIYA_ON_TELEGRAM, REVIEW, SALES, TOM, files_holding


def after(house, days):
    house.wait(days=days)
    retention.apply(house.app)
    house.work()


@pytest.mark.both_databases
def test_after_ninety_days_only_todos_and_drafts_still_quote_and_the_draft_can_be_approved(house):
    heard, waiting = plant(house)
    after(house, 89)
    assert house.tables_holding(MARKER) >= HOLDERS

    after(house, 2)
    for again in heard:
        house.hear(again)

    # The waiting digest's card, and the nickname, which has a lifetime of its own.
    assert house.tables_holding(MARKER) == {
        "todos",
        "proposals",
        "changes_set_aside",
        "audit",
        "deliveries",
        "memories",
    }
    for words in (f"decided on {MARKER}", f"spoken {MARKER}", f"say {MARKER}", f"shared {MARKER}", f"team, {MARKER}"):
        assert (house.tables_holding(words), files_holding(house.app.db, words)) == (set(), set())
    assert "deliveries" not in house.tables_holding(f"{MARKER} willing")
    house.press(waiting, "Approve all", ANA)
    assert [todo.evidence[0].quote for todo in house.ledger().values()] == [
        f"I'll send the budget, {MARKER} willing",
        f"I'll ring the {MARKER}",
        "I'll book the venue",
    ]


def test_each_team_has_its_own_period_counted_from_storage(house):
    house.say(TOM, "an old import", time=house.now.replace(year=2020))
    house.say(TOM, MARKER, SALES)

    after(house, 31)

    assert "events" in house.tables_holding("an old import")
    assert (house.tables_holding(MARKER), files_holding(house.app.db, MARKER)) == (set(), set())
    assert [card.text for card in house.posted.values()] == [
        "1 message was cleared after 30 days before any digest had read it."
    ]


def test_a_purged_message_is_not_read_again_under_the_id_that_an_export_gives_it(house):
    heard = house.say(PRIYA_ON_TELEGRAM, MARKER, SALES)
    after(house, 31)

    house.hear(replace(heard, event=replace(heard.event, message="90210")))

    assert not house.tables_holding(MARKER)


def test_an_erasure_still_finds_the_quotations_of_purged_messages(house):
    house.upload(PRIYA, f"The minutes say {MARKER}.")
    found = house.ask(ANA, "search minutes", REVIEW)
    after(house, 91)
    assert MARKER in house.text(found)

    erasure.erase(house.app, [PRIYA], "terminal")
    house.work()

    assert MARKER not in house.text(found)
