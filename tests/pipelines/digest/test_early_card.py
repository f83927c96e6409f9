"""New work that falls due before the next digest, which is on Friday."""

from tests.support.sample_team import ANA, LAUNCH, PRIYA, REVIEW, TOM, WEI, march

SOON = "I'll book the venue by Wednesday."


def test_approving_the_early_card_releases_only_the_pressing_work(team):
    team.say(TOM, SOON)
    team.say(PRIYA, "I'll send the budget to finance by March 20.")
    assert team.follow() == team.follow(minutes=5) == []
    [card] = team.follow(minutes=15)
    assert (card.chat, card.text.splitlines()[0]) == (REVIEW, "Due before the next digest")
    assert ("budget" in card.text, team.ledger(), team.posts_in(LAUNCH)) == (False, {}, [])

    team.press(card, "Approve all", ANA)
    assert list(team.ledger()) == ["T-1"]
    assert "Book the venue" in team.posts_in(LAUNCH)[0].text
    team.press(team.digest(), "Approve all", ANA)
    assert [todo.title for todo in team.ledger().values()] == ["Book the venue", "Send the budget to finance"]
    assert sum("Book the venue" in post.text for post in team.posts_in(LAUNCH)) == 1


def test_there_is_one_card_a_day_in_working_hours_and_it_never_grows(team):
    team.say(TOM, SOON)
    team.follow()
    [card] = team.follow(minutes=20)
    shown = card.card
    team.say(WEI, "I'll print the badges by Thursday.")
    assert team.follow() == team.follow(hours=2) == team.follow(hours=18) == []
    [second] = team.follow(hours=4)
    assert ("badges" in second.text, "venue" in second.text, card.card) == (True, False, shown)


def test_rejected_work_stays_rejected_and_unanswered_work_joins_the_digest(team):
    team.say(TOM, SOON)
    team.follow()
    team.press(*team.follow(minutes=20), "Reject all", ANA)
    team.say(WEI, "I'll print the badges by Thursday.")
    team.follow()
    [unanswered] = team.follow(days=1)
    digest = team.digest()
    assert ("badges" in digest.text, "venue" in digest.text, unanswered.labels) == (True, False, [])


def test_there_is_no_card_during_a_pause_nor_for_work_that_is_done_or_past(team):
    team.say(TOM, SOON)
    team.say(TOM, "I booked the venue, done.")
    team.follow()
    assert team.follow(minutes=20) == []
    team.ask(ANA, "pause until March 11", chat=REVIEW)
    team.say(WEI, "I'll print the badges by Tuesday.")
    team.follow()
    assert team.follow(minutes=20) == []
    team.wait_until(march(11), hour=17)
    assert team.follow() == []
