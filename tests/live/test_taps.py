"""How many taps a typical review takes on a phone: 15 changes, with a wrong owner, a wrong date and a junk todo.

A button is one tap. In a form, a menu or a calendar is two (open it, choose) and Save is one. A typed reply is three
(Reply, the text box, Send), not counting its letters. Every page is read.
"""

from tests.live.phone import Phone, at_rest, drafted, in_days, ledger

THINGS = "budget contract slides invoice brochure survey roadmap manual quote permit report agenda forecast banner logo"
TYPING = 3


class CountingPhone(Phone):
    taps = 0

    def fire(self, post, label, tag=None):
        self.taps += 1
        return super().fire(post, label, tag)

    def fill(self, post, label, tag, answers):
        self.taps += 1 + (2 * len(answers) + 1) * self.has_modals
        return super().fill(post, label, tag, answers)

    def reply(self, post, text):
        self.taps += TYPING
        return super().reply(post, text)


def typical_week(stage):
    """T-3 is really Priya's, T-11 is due in three days and not in six, and T-14 is no work."""
    stage.start()
    promises = ((stage.tom, f"I'll send the {thing} by {in_days(6)[0]}") for thing in THINGS.split())
    return CountingPhone(stage, stage.ana), drafted(stage, *promises)


def assert_corrected(stage):
    at_rest(stage)
    todos = ledger(stage)
    assert todos.keys() == {f"T-{number}" for number in range(1, 16)} - {"T-14"}
    assert [todo.id for todo in todos.values() if todo.owner == stage.priya] == ["T-3"]
    assert [todo.id for todo in todos.values() if str(todo.due) == in_days(3)[0]] == ["T-11"]


def test_through_the_forms(stage):
    ana, card = typical_week(stage)
    ana.fill(card, "Edit", "T-3", {"Owner": "Priya Nair"})
    ana.tap(card, "Next ›")
    ana.fill(card, "Edit", "T-11", {"Due": in_days(3)[0]})
    assert "Next ›" not in ana.tap(card, "Drop", "T-14").buttons
    ana.tap(card, "Approve all")

    assert_corrected(stage)
    assert ana.taps == 11
