import pytest

from domain.events import Modality
from tests.support.sample_team import ANA, LAUNCH, REVIEW, TOM, march

OFFICE = "slack:C1"
MEI_ON_SLACK, MEI_ON_TELEGRAM, EVE = "slack:U7", "telegram:7", "slack:U9"


@pytest.fixture(autouse=True)
def on_both_platforms(team):
    team.configure(watch=(LAUNCH, OFFICE))
    team.meet(OFFICE, "office", {MEI_ON_SLACK: "Mei Lin", EVE: "Eve Stone"})
    team.meet(LAUNCH, "launch", {MEI_ON_TELEGRAM: "林梅"})


def tell(team, account, text):
    return team.ask(account, text, chat=account).text


def link_mei(team):
    assert "link slack:U7" in tell(team, MEI_ON_SLACK, "link my accounts")
    assert "link telegram:7" in tell(team, MEI_ON_TELEGRAM, "link slack:u7")
    assert "one person" in tell(team, MEI_ON_SLACK, "关联 telegram：7")


@pytest.mark.both_databases
def test_todos_of_both_accounts_are_one_persons_until_either_unlinks(team):
    team.dispatch(("Send the budget", MEI_ON_SLACK, None), chat=OFFICE)
    sent = team.dispatch(("Book the venue", MEI_ON_TELEGRAM, march(13)))
    link_mei(team)
    assert "are now one person" in team.posts_in(REVIEW)[-1].text
    for account in (MEI_ON_SLACK, MEI_ON_TELEGRAM):
        assert all(todo in tell(team, account, "my todos") for todo in ("T-1", "T-2"))
    assert list(team.reminders_until(march(13))) == ["Thu 12 09"]
    team.react(sent, MEI_ON_TELEGRAM)
    assert team.todo("T-2").status == "done"

    assert "no longer linked" in tell(team, MEI_ON_TELEGRAM, "unlink")
    assert "I know no T-1" in tell(team, MEI_ON_TELEGRAM, "done T-1")
    assert "Not linked yet" in tell(team, MEI_ON_SLACK, "link telegram:7")


def test_words_heard_on_telegram_close_a_promise_made_on_slack(team):
    link_mei(team)
    team.say(MEI_ON_SLACK, "I'll send the budget to finance by Friday.", chat=OFFICE)
    team.press(team.digest(), "Approve all", ANA)
    team.wait_until(march(12), hour=15)
    team.say(MEI_ON_TELEGRAM, "I've sent the budget to finance.", modality=Modality.VOICE)
    team.press(team.digest(), "Approve all", ANA)
    assert (team.todo("T-1").owner, team.todo("T-1").status) == (MEI_ON_SLACK, "done")


def test_nobody_gains_an_approvers_rights_without_that_accounts_own_word(team):
    def eve_may_pause():
        return "Only an approver" not in tell(team, EVE, "pause until Friday")

    tell(team, EVE, f"link {ANA}")
    tell(team, EVE, f"link {ANA}")
    tell(team, TOM, "link slack:U9")
    tell(team, ANA, "link slack:U7")
    team.say(ANA, "link slack:U9", forwarded=True, request="link slack:U9", chat=ANA)
    assert not eve_may_pause()
    team.wait(hours=2)
    assert "Not linked yet" in tell(team, ANA, "link slack:U9")  # Eve's word has expired
    tell(team, ANA, "unlink")
    assert "Not linked yet" in tell(team, EVE, f"link {ANA}")
    assert not eve_may_pause()
    tell(team, ANA, "link slack:U9")
    assert eve_may_pause()
    tell(team, ANA, "unlink")
    assert not eve_may_pause()


def test_a_link_joins_two_known_accounts_on_different_platforms_and_no_third(team):
    assert "not met telegram:404" in tell(team, EVE, "link telegram:404")
    assert "one Slack account" in tell(team, EVE, "link slack:U7")
    link_mei(team)
    assert "already" in tell(team, MEI_ON_SLACK, "link telegram:7")
    assert "one Slack account" in tell(team, EVE, "link telegram:7")
