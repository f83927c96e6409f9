from datetime import date

import pytest

from domain.platforms import Press
from pipelines.buttons.route import handle_press
from pipelines.digest import review
from pipelines.digest.looking_back import MAX_QUESTIONS
from tests.support import taught
from tests.support.office import PRIYA, TOM
from tests.support.taught import REVIEW, busy_week, silent_for_three_digests, week

office = taught.office


def test_a_digest_says_once_what_people_put_right_in_the_last(office):
    draft = week(office, "Book the van", "Water the plants", "Send the budget")
    draft = office.do(review.drop, draft, "T-2")
    draft = office.do(review.edit, draft, "T-3", {"due": "2026-03-20"})
    office.approve(office.do(review.add, draft, {"title": "Renew the lease"}))
    office.tell("done T-1")
    office.tell("reopen T-1")
    second = busy_week(office)
    assert [block.text for block in office.section(second, "look_back")] == [
        "Missed, and added by hand (1): T-4 Renew the lease",
        "Rejected (1): T-2 Water the plants",
        "Corrected (1): T-3 Send the budget",
        "Closed, then reopened (1): T-1 Book the van",
    ]
    office.approve(second)
    assert not busy_week(office).look_back


def test_a_digest_rejected_whole_is_looked_back_on_briefly(office):
    office.do(review.reject, week(office, *(f"Paint room {number}" for number in range(9))))
    (line,) = office.section(week(office, "Book the van"), "look_back")
    assert line.text == "Rejected (9): T-1 Paint room 0 · T-2 Paint room 1 · T-3 Paint room 2 · …"


def press(office, draft, todo, label, account=PRIYA):
    (block,) = (block for block in office.section(draft, "stale") if block.tag == todo)
    (button,) = (button for button in block.buttons if button.label == label)
    handle_press(office.app, Press(button.action.encode(), account, REVIEW, "1"))
    return office.stored(draft)


@pytest.mark.parametrize("due", [None, date(2026, 3, 8)])
def test_the_buttons_keep_or_drop_a_todo_carried_three_times(office, due):
    silent_for_three_digests(office, "Book the van", "Renew the lease", due=due)
    draft = busy_week(office)
    assert office.sections(draft)["stale"] == ["T-1", "T-2"]
    assert press(office, draft, "T-1", "Drop", TOM) == draft
    draft = press(office, press(office, draft, "T-1", "Drop"), "T-2", "Keep")
    assert "stale" not in office.sections(draft)
    assert office.ledger()["T-1"].is_open
    office.approve(draft)
    assert [office.ledger()[todo].status for todo in ("T-1", "T-2")] == ["cancelled", "open"]
    following = busy_week(office)
    assert (following.stale, following.look_back) == ((), ())


@pytest.mark.parametrize("decision", [review.approve, review.reject])
def test_an_unanswered_question_is_not_asked_again(office, decision):
    silent_for_three_digests(office, "Book the van")
    assert busy_week(office).stale == ("T-1",)
    merged = week(office, "Order cables")
    assert merged.stale == ("T-1",)
    office.release(office.do(decision, merged))
    assert week(office, "Print badges").stale == ()
    assert office.ledger()["T-1"].is_open


def test_many_silent_todos_take_turns(office):
    silent_for_three_digests(office, *(f"Paint room {number}" for number in range(MAX_QUESTIONS + 2)))
    first = busy_week(office)
    office.approve(first)
    assert (len(first.stale), len(busy_week(office).stale)) == (MAX_QUESTIONS, 2)
