"""The lead's view and the recap, through the real engine and SDKs."""

from datetime import date

from domain.changes import Change
from domain.todos import Todo
from pipelines.todos import ledger


def test_an_approver_turns_the_pages_in_a_direct_message_and_gets_a_recap(stage):
    stage.start()
    with stage.app.transaction("launch") as tx:
        owners = [f"unmet:Member {number // 5:02}" for number in range(100)]
        late = [
            Todo("<!channel> @ana pay", stage.launch, tx.now, tx.next_todo_id(), o, date(2020, 1, 1)) for o in owners
        ]
        ledger.commit(tx, [Change(None, todo) for todo in late], stage.ana)

    first = stage.ask(stage.ana, "team", stage.ana)
    assert "100 overdue" in first.text
    stage.server.press(first, "Next ›", stage.ana)
    assert "Member 06" in stage.changed(first).text
    recap = stage.ask(stage.ana, "recap", stage.review)
    assert "At risk (100)" in recap.text
    assert not first.pings + recap.pings
    if stage.platform == "slack":
        assert "Member 00\nT-1 <!channel>" in stage.server.open_home(stage.ana).text
