"""What an operator sees of a running bot."""

import json
import time
from datetime import UTC, datetime, timedelta

import httpx
from prometheus_client.parser import text_string_to_metric_families

from bot.wiring import wired
from pipelines.core.jobs import Job
from pipelines.runtime.queues import OUTBOX
from tests.support.postgres import free_port


def test_status_health_and_metrics_show_an_uncertain_delivery_and_no_chat_text(telegram_stage):
    stage, port = telegram_stage, free_port()
    stage.env["WEEKLOOP_HEALTH_PORT"] = str(port)
    bot = stage.spawn()
    stage.say(stage.priya, "I'll send the budget to finance by Thursday")
    digest = stage.digest()
    stage.server.drop_reply(chat=stage.finance)
    stage.server.press(digest, "Approve all", stage.ana)
    stage.post(stage.review, "will not send it twice")

    [team] = json.loads(stage.run("status", "--json").stdout)["teams"]
    assert team["last_run"]
    assert team["chats"][0]["last_message"]
    assert [(row["chat"], row["state"]) for row in team["unsettled"]] == [(stage.finance, "uncertain")]
    assert "uncertain" in stage.run("status").stdout

    assert httpx.get(f"http://127.0.0.1:{port}/health").text == "ok\n"
    metrics = httpx.get(f"http://127.0.0.1:{port}/metrics").text
    gauges = {family.name: family.samples for family in text_string_to_metric_families(metrics)}
    assert {sample.labels["state"]: sample.value for sample in gauges["weekloop_deliveries"]}["uncertain"] == 1
    assert gauges["weekloop_processes"][0].value == 1

    log = bot.log.read_text()
    assert all(json.loads(line)["event"] for line in log.splitlines())
    assert "budget" not in log + metrics

    del stage.env["WEEKLOOP_HEALTH_PORT"]
    refused = stage.run("worker")
    assert (refused.returncode, "PostgreSQL" in refused.stderr) == (2, True)
    assert stage.run("db", "copy", "elsewhere.db").returncode == 2  # not while it runs


def test_old_jobs_are_forgotten_and_recent_ones_kept(database_url):
    def remembered():
        with app.db.read() as session:
            return session.connection().exec_driver_sql("SELECT count(*) FROM workflow_status").scalar()

    with wired(database_url) as (app, engine), engine.running(app, queues=[OUTBOX]):
        with app.db.write() as session:
            app.jobs.enqueue(session, Job.SEND, "slack:C1")
        while any(engine.backlog().values()):
            time.sleep(0.05)
        engine.prune(datetime.now(UTC))
        assert remembered() == 1
        engine.prune(datetime.now(UTC) + timedelta(days=2))
        assert remembered() == 0


def test_a_terminal_digest_does_not_call_the_week_quiet_while_the_bot_is_off(telegram_stage):
    telegram_stage.start().stop()
    shown = telegram_stage.run("digest").stdout
    assert "The bot is not running" in shown
    assert "quiet" not in shown
