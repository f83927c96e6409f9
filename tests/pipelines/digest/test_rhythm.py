"""A daily digest is no noisier than it has to be. The days are those of March 2026, in which the 9th is a Monday."""

from datetime import timedelta

import pytest

from domain.extraction import Caveat
from pipelines.digest import schedule
from pipelines.digest.approver_reminders import remind_approvers
from tests.support.changes import new_todo
from tests.support.sample_team import ANA, DESIGN, LAUNCH, PRIYA, REVIEW, TOM, march


@pytest.fixture
def team(team):
    team.configure(other_digest_weekdays=(0, 1, 2, 3))
    return team


def slot(team, day):
    """The new posts in the review chat at that day's digest."""
    before = len(team.posts_in(REVIEW))
    team.wait_until(march(day), 16)
    schedule.tick(team.app)
    team.run_jobs()
    return team.posts_in(REVIEW)[before:]


def test_a_week_with_one_piece_of_news_has_one_card_and_one_line_for_all_that_was_read(team):
    assert len(slot(team, 13)) == 1  # the week before
    for day in range(16, 21):
        team.wait_until(march(day))
        team.say(TOM, "I'll book the venue by April 3." if day == 17 else f"nice photo {day}")
        team.say(PRIYA, f"lovely weather {day}", chat=DESIGN)
        posts = slot(team, day)
        if day == 17:
            assert "Read 4 messages" in posts[0].text
            team.press(posts[0], "Approve all", ANA)
        assert len(posts) == (day in (17, 20))
    assert posts[0].text == "Nothing new to decide. This week: Read 10 messages in 2 chats. 1 todo is still open."
    team.say(TOM, "nice photo again")
    assert "This week: Read 1 message in" in slot(team, 27)[0].text


def test_an_approver_who_asks_is_answered(team):
    assert team.digest().text.startswith("Nothing new to decide. No new messages.")


@pytest.mark.parametrize("what", ["gap", "trouble", "attachment"])
def test_what_was_not_read_is_told_at_any_slot(team, what):
    if what == "gap":
        team.inbox.gap("telegram", team.now, team.now + timedelta(hours=1))
    elif what == "trouble":
        team.inbox.trouble(LAUNCH, Caveat("gap", "Monday"))
    else:
        team.upload(TOM, b"not a document", name="plan.docx")
    (told,) = slot(team, 9)
    assert told.text.startswith("No new todos in what was read.")
    assert len(slot(team, 10)) == (what == "trouble")


def test_what_a_thrifty_model_was_spared_is_no_reason_to_post(team):
    team.start_model(weekloop_model_thrifty=True)
    team.say(TOM, "Lovely weather")
    assert (slot(team, 9), team.model.requests) == ([], [])


def test_a_failure_is_told_at_any_slot(team):
    team.say(TOM, "hello")
    team.app.extractor = lambda _: 1 / 0
    with pytest.raises(ZeroDivisionError):
        slot(team, 9)
    team.run_jobs()
    assert "The digest failed" in team.posts_in(REVIEW)[-1].text


def test_overdue_and_carried_work_is_listed_and_counted_once_a_week(team):
    team.dispatch(("Book the venue", TOM, march(9)), ("Think about the logo", PRIYA, None))
    for day, work in zip((10, 11, 12), ("send the budget", "call the bank", "print the flyers"), strict=True):
        team.say(ANA, f"I'll {work} by April 3.")
        (card,) = slot(team, day)
        assert not any(word in card.text for word in ("venue", "logo", "Carried"))
        team.press(card, "Reject all" if day < 12 else "Approve all", ANA)
    assert "venue" not in team.posts_in(LAUNCH)[-1].text
    asked = team.digest(new_todo(team.say(ANA, "I'll sign the lease"), "Sign the lease"))
    assert "Overdue (1)" in asked.text
    team.press(asked, "Approve all", ANA)
    assert team.todo("T-2").carried == 0

    (card,) = slot(team, 13)
    assert all(words in card.text for words in ("Overdue (1)", "Think about the logo", "Looking back (2)"))
    for day in (20, 27):
        team.press(card, "Approve all", ANA)
        (card,) = slot(team, day)
        assert "Keep or drop" not in card.text
    team.press(card, "Approve all", ANA)
    team.wait(days=7)
    schedule.tick(team.app)
    team.run_jobs()
    assert "no news for at least 3 weeks" in team.posts_in(REVIEW)[-1].text


def test_the_week_is_summed_up_later_if_its_digest_was_missed_or_left_undecided(team):
    team.dispatch(("Book the venue", TOM, march(9)))
    assert "Overdue (1)" in slot(team, 16)[0].text
    assert slot(team, 17) == []
    team.say(PRIYA, "I'll send the budget by April 3.")
    assert "Overdue (1)" in slot(team, 18)[0].text


def test_a_waiting_digest_is_brought_up_by_the_weekly_line_and_one_reminder_in_working_hours(team):
    assert slot(team, 10) == []
    team.say(TOM, "I'll book the venue by April 3.")
    team.wait_until(march(11), 15)
    posted = {}
    while team.now.day < 20:
        before = len(team.posts)
        team.wait(hours=1)
        schedule.tick(team.app)
        remind_approvers(team.app)
        team.run_jobs()
        posted |= {f"{team.now:%a %H}": post.text for post in team.posts[before:]}
    assert list(posted) == ["Wed 16", "Fri 16", "Tue 09"]
    assert "still waiting. This week: Read 1 message" in posted["Fri 16"]
