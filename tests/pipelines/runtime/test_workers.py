"""Several processes on one PostgreSQL."""

import json

import pytest

pytestmark = pytest.mark.postgresql

BUDGET = "I'll send the budget to finance by Thursday"


def test_a_dead_workers_job_resumes_elsewhere_and_a_standby_takes_over_from_a_dead_serve(slack_stage):
    stage, slack = slack_stage, slack_stage.server
    stage.constants = {"bot.service.serving.BEAT_SECONDS": 1, "pipelines.runtime.worker_monitor.DEAD_AFTER_SECONDS": 8}
    first = stage.spawn("serve --light")
    standby = stage.spawn("serve --light", until="standing_by")
    doomed = stage.spawn("worker", until="working")
    stage.post(stage.launch, "I read this chat")
    stage.say(stage.priya, BUDGET)
    stage.wait_for(lambda: not any(json.loads(stage.run("status", "--json").stdout)["queues"].values()))

    # Only a worker takes digests, and a digest begins with a pull.
    hang = slack.hang("conversations.history", accepted=False)
    slack.mention(stage.review, stage.ana, "digest")
    stage.wait_for(hang.reached.is_set)
    doomed.kill()
    heir = stage.spawn("worker", until="working")

    digest = stage.post(stage.review, "budget")
    assert "taking_over" in first.log.read_text() + heir.log.read_text()

    first.kill()
    stage.wait_for(lambda: '"serving"' in standby.log.read_text() and slack.connected)
    stage.approve(digest)
    assert len(stage.posts(stage.finance)) == len(stage.posts(stage.review)) == 1
