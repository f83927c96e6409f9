"""Two teams that watch one chat each have all of it, as far back as each asked."""

from tests.support.slack.server import ago


def test_a_team_that_newly_watches_a_pulled_channel_gets_its_own_backfill(slack_stage):
    stage, server = slack_stage, slack_stage.server
    stage.team["backfill_days"] = 5
    older = server.say(stage.launch, stage.tom, "I'll book the venue", at=ago(days=9))
    plan = server.say(stage.launch, stage.ana, "Here is the plan", at=ago(days=3))
    server.say(stage.launch, stage.priya, "I'll send the budget to finance", plan, at=ago(days=2))
    assert "Read 2 messages" in stage.start().digest().text
    stage.stop()

    audit = server.add_chat("audit")
    stage.other_teams = [stage.team | {"name": "audit", "review": audit, "backfill_days": 14}]
    digest = stage.start().ask(stage.ana, "digest", audit)

    assert "Read 3 messages" in digest.text
    assert not stage.stored(stage.launch, older)
