from datetime import date

import pytest

from domain.platforms import Press
from pipelines.digest import review
from pipelines.digest.looking_back import MAX_QUESTIONS
from tests.support.ledgers import busy_week, silent_for_three_digests, week_of_promises
from tests.support.sample_team import ANA, REVIEW, TOM


def test_a_digest_says_once_what_people_put_right_in_the_last(team):
    draft = week_of_promises(team, "Book the van", "Water the plants", "Send the budget")
    draft = team.review(review.drop, draft, "T-2")
    draft = team.review(review.edit, draft, "T-3", {"due": "2026-03-20"})
    team.approve(team.review(review.add, draft, {"title": "Renew the lease"}))
    team.ask(ANA, "done T-1")
    team.ask(ANA, "reopen T-1")
    second = busy_week(team)
    assert [block.text for block in team.section(second, "look_back")] == [
        "Missed, and added by hand (1): T-4 Renew the lease",
        "Rejected (1): T-2 Water the plants",
        "Corrected (1): T-3 Send the budget",
        "Closed, then reopened (1): T-1 Book the van",
    ]
    team.approve(second)
    assert not busy_week(team).look_back


def test_a_digest_rejected_whole_is_looked_back_on_briefly(team):
    team.review(review.reject, week_of_promises(team, *(f"Paint room {number}" for number in range(9))))
    (line,) = team.section(week_of_promises(team, "Book the van"), "look_back")
    assert line.text == "Rejected (9): T-1 Paint room 0 · T-2 Paint room 1 · T-3 Paint room 2 · …"


def press(team, draft, todo, label, account=ANA):
    (block,) = (block for block in team.section(draft, "stale") if block.tag == todo)
    (button,) = (button for button in block.buttons if button.label == label)
    team.inbox.press(Press(button.action.encode(), account, REVIEW, "1"))
    return team.stored(draft)


@pytest.mark.parametrize("due", [None, date(2026, 3, 8)])
def test_the_buttons_keep_or_drop_a_todo_carried_three_times(team, due):
    silent_for_three_digests(team, "Book the van", "Renew the lease", due=due)
    draft = busy_week(team)
    assert team.sections(draft)["stale"] == ["T-1", "T-2"]
    assert press(team, draft, "T-1", "Drop", TOM) == draft
    draft = press(team, press(team, draft, "T-1", "Drop"), "T-2", "Keep")
    assert "stale" not in team.sections(draft)
    assert team.ledger()["T-1"].is_open
    team.approve(draft)
    assert [team.ledger()[todo].status for todo in ("T-1", "T-2")] == ["cancelled", "open"]
    following = busy_week(team)
    assert (following.stale, following.look_back) == ((), ())


@pytest.mark.parametrize("decision", [review.approve, review.reject])
def test_an_unanswered_question_is_not_asked_again(team, decision):
    silent_for_three_digests(team, "Book the van")
    assert busy_week(team).stale == ("T-1",)
    merged = week_of_promises(team, "Order cables")
    assert merged.stale == ("T-1",)
    team.release(team.review(decision, merged))
    assert week_of_promises(team, "Print badges").stale == ()
    assert team.ledger()["T-1"].is_open


def test_many_silent_todos_take_turns(team):
    silent_for_three_digests(team, *(f"Paint room {number}" for number in range(MAX_QUESTIONS + 2)))
    first = busy_week(team)
    team.approve(first)
    assert (len(first.stale), len(busy_week(team).stale)) == (MAX_QUESTIONS, 2)
