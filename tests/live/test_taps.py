"""How many taps a typical review takes on a phone: 15 changes, with a wrong owner, a wrong date and a junk todo.

A button is one tap. A typed reply is three (Reply, the text box, Send), not counting its letters. Every page is read.
"""

from tests.live.phone import CountingPhone
from tests.live.steps import digest_of, in_days, ledger, wait_until_idle

THINGS = "budget contract slides invoice brochure survey roadmap manual quote permit report agenda forecast banner logo"


def typical_week(stage):
    """T-3 is really Priya's, T-11 is due in three days and not in six, and T-14 is no work."""
    stage.start()
    promises = ((stage.tom, f"I'll send the {thing} by {in_days(6)[0]}") for thing in THINGS.split())
    return CountingPhone(stage, stage.ana), digest_of(stage, *promises)


def assert_corrected(stage):
    wait_until_idle(stage)
    todos = ledger(stage)
    assert todos.keys() == {f"T-{number}" for number in range(1, 16)} - {"T-14"}
    assert [todo.id for todo in todos.values() if todo.owner == stage.priya] == ["T-3"]
    assert [todo.id for todo in todos.values() if str(todo.due) == in_days(3)[0]] == ["T-11"]


def test_by_buttons_alone(stage):
    ana, card = typical_week(stage)
    ana.tap(card, "Who/when", "T-3")
    ana.tap(card, "Priya Nair")
    ana.tap(card, "Next ›")
    ana.tap(card, "Who/when", "T-11")
    ana.tap(card, in_days(3)[1])
    assert "Next ›" not in ana.tap(card, "Drop", "T-14").buttons
    ana.tap(card, "Approve all")

    assert_corrected(stage)
    assert ana.taps == 7
    assert len(stage.posts(stage.review)) == 1


def test_by_typing(stage):
    ana, card = typical_week(stage)
    assert "Next ›" not in ana.tap(card, "Next ›").buttons
    typed, shown = in_days(3)
    answer = ana.reply(card, f"3 to Priya, 11 to {typed}, drop 14")
    ana.tap(card, "Approve all")

    assert answer.text == f"✓ T-3: Priya Nair · T-11: due {shown} · Dropped T-14"
    assert_corrected(stage)
    assert ana.taps == 5
