"""A recurring todo, from the chat through each way of closing it."""

from datetime import date, time

import pytest

from pipelines.core.jobs import Job
from pipelines.runtime.workflows import run_inline
from tests.support.sample_team import ANA, PRIYA

FIRST, SECOND, THIRD = date(2026, 3, 16), date(2026, 3, 23), date(2026, 3, 30)


@pytest.fixture
def card(team):
    team.say(PRIYA, "I'll send the sales report to finance every Monday at 10am")
    digest = team.digest()
    assert "due Mon 16 Mar 10:00 · every Monday" in digest.text
    team.press(digest, "Approve all", ANA)
    return sent(team)[-1]


def sent(team):
    return [post for post in team.posts if "Your todos" in post.text]


def states(team):
    return [(todo.id, todo.status, todo.due) for todo in map(team.todo, ("T-1", "T-2", "T-3")) if todo]


def by_digest(team, card):
    team.say(PRIYA, "Sent the sales report to finance")
    team.press(team.digest(), "Approve all", ANA)
    run_inline(team.app, Job.RELEASE, team.config.name)


ROUTES = {
    "button": lambda team, card: team.press(card, "Done", PRIYA),
    "tick": lambda team, card: [team.react(card, PRIYA) for _ in range(2)],
    "reply": lambda team, card: team.ask(PRIYA, "done", under=card),
    "command": lambda team, card: [team.ask(PRIYA, "done T-1") for _ in range(2)],
    "digest": by_digest,
}


@pytest.mark.parametrize("close", ROUTES.values(), ids=ROUTES)
def test_closing_opens_the_next_once_and_sends_nothing_new(team, card, close):
    team.wait_until(FIRST)
    close(team, card)
    assert states(team) == [("T-1", "done", FIRST), ("T-2", "open", SECOND)]
    following = team.todo("T-2")
    assert (following.owner, following.due_time, following.repeats) == (PRIYA, time(10), team.todo("T-1").repeats)
    assert [cited.quote for cited in following.evidence] == [team.todo("T-1").evidence[0].quote]
    assert sent(team) == [card]
    assert "next is T-2" in card.text


def test_each_later_one_is_reminded_of_without_another_approval(team, card):
    team.wait_until(FIRST)
    assert team.press(card, "Done", PRIYA) == "T-1 is done. The next one is T-2, due Mon 23 Mar 10:00."
    for todo, day in (("T-2", SECOND), ("T-3", THIRD)):
        [[reminder]] = team.reminders_until(day).values()
        assert todo in reminder.text
        team.press(reminder, "Done", PRIYA)


def test_undo_withdraws_the_next_until_it_is_done_again(team, card):
    team.press(card, "Done", PRIYA)
    team.press(card, "Undo", PRIYA)
    assert states(team) == [("T-1", "open", FIRST), ("T-2", "cancelled", SECOND)]
    team.press(card, "Done", PRIYA)
    assert states(team) == [("T-1", "done", FIRST), ("T-2", "open", SECOND)]


def test_a_digest_does_not_call_the_next_one_cancelled_after_undo(team, card):
    team.wait(hours=1)
    team.press(card, "Done", PRIYA)
    team.press(card, "Undo", PRIYA)
    assert "T-2" not in team.digest().text


def test_cancelling_ends_the_series_for_good(team, card):
    for words in ("done T-1", "drop T-2", "reopen T-1", "done T-1"):
        team.ask(PRIYA, words)
    assert states(team) == [("T-1", "done", FIRST), ("T-2", "cancelled", SECOND)]


def test_reopening_an_old_one_does_not_fork_the_series(team, card):
    for words in ("done T-1", "done T-2", "reopen T-1", "done T-1"):
        team.ask(PRIYA, words)
    assert [status for _, status, _ in states(team)] == ["done", "done", "open"]
    assert team.todo("T-4") is None


def test_missed_weeks_are_skipped_and_a_moved_one_keeps_the_rhythm(team, card):
    team.ask(PRIYA, "due T-1 18 March")
    assert team.todo("T-1").due_time == time(10)
    team.wait_until(date(2026, 3, 25))
    assert "T-2" in team.ask(PRIYA, "done T-1").text
    assert team.todo("T-2").due == THIRD


@pytest.mark.parametrize("says_it_first", [True, False])
def test_saying_done_as_well_as_pressing_it_closes_only_one(team, card, says_it_first):
    team.wait_until(FIRST)
    steps = [lambda: team.say(PRIYA, "Sent the sales report to finance"), lambda: team.press(card, "Done", PRIYA)]
    for step in steps if says_it_first else reversed(steps):
        step()
    if "Approve all" in (digest := team.digest()).labels:
        team.press(digest, "Approve all", ANA)
    assert states(team) == [("T-1", "done", FIRST), ("T-2", "open", SECOND)]


def test_a_series_whose_first_is_done_before_the_digest_is_sent_as_its_second(team):
    team.say(PRIYA, "I'll send the sales report to finance every Tuesday")
    team.wait_until(date(2026, 3, 10))
    team.say(PRIYA, "Sent the sales report to finance")
    digest = team.digest()
    assert "goes to launch" in digest.text
    team.press(digest, "Approve all", ANA)
    [card] = sent(team)
    assert "T-2 Send the sales report to finance\nnew · due Tue 17 Mar · every Tuesday" in card.text
