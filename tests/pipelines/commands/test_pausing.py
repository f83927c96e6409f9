from pipelines.digest import schedule
from pipelines.digest.approver_reminders import remind_approvers
from tests.support.sample_team import ANA, PRIYA, REVIEW, TOM


def posts_until(team, day):
    before = len(team.posts_in(REVIEW))
    while team.now.day < day:
        team.wait(hours=4)
        schedule.tick(team.app)
        remind_approvers(team.app)
        team.run_jobs()
    return team.posts_in(REVIEW)[before:]


def test_a_pause_ends_with_one_draft_of_all_that_piled_up(team):
    team.propose(("Sign the lease", ANA, None))
    assert "Only an approver" in team.ask(TOM, "pause until 24 March").text
    assert "until Tue 24 Mar" in team.ask(ANA, "pause the digest until 24 March").text
    assert "paused the digest" in team.posts_in(REVIEW)[-1].text
    team.say(TOM, "I'll book the venue by March 30.")
    assert posts_until(team, 18) == []
    team.say(PRIYA, "I will send the budget to finance by March 31.")
    assert posts_until(team, 24) == []
    (draft,) = posts_until(team, 27)
    assert all(words in draft.text for words in ("lease", "venue", "budget", "was paused"))
    assert "late" not in draft.text


def test_resuming_brings_a_draft_only_if_one_was_skipped(team):
    assert "not paused" in team.ask(ANA, "resume", chat=REVIEW).text
    team.ask(ANA, "暂停到3月30日", chat=REVIEW)
    assert "usual time" in team.ask(ANA, "恢复周报", chat=REVIEW).text
    team.ask(ANA, "pause until 30 March", chat=REVIEW)
    team.say(TOM, "I'll book the venue by March 30.")
    assert posts_until(team, 16) == []
    assert "Only an approver" in team.ask(TOM, "resume").text
    team.ask(ANA, "resume", chat=REVIEW)
    assert "Book the venue" in team.posts_in(REVIEW)[-1].text


def test_a_pause_needs_a_day_that_is_neither_past_nor_far_off(team):
    assert "Until when" in team.ask(ANA, "pause").text
    assert "can't read" in team.ask(ANA, "pause until whenever").text
    assert "after today" in team.ask(ANA, "pause until today").text
    assert "90 days" in team.ask(ANA, "pause until 2026-12-01").text
    assert "not paused" in team.ask(ANA, "resume").text
