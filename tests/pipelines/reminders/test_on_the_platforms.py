"""The real bot against the loopback platforms."""

from datetime import timedelta

from pipelines.reminders.reminding import remind_owners
from storage import todos


def stored(stage, todo):
    with stage.database.read() as session:
        return todos.get(session, "launch", todo)


def has_left(stage, account):
    with stage.app.transaction("launch", write=False) as tx:
        return tx.roster.get(account).left


def test_a_reaction_and_a_reply_close_a_todo_and_a_reminder_can_be_muted(stage):
    server = stage.server
    stage.team["working_hours"] = "mon-sun 00:00-23:59"
    stage.people[1]["timezone"] = "UTC"
    stage.start()
    if stage.platform == "telegram":
        server.set_bot(stage.finance, "administrator")
    stage.ask(stage.tom, "add todo: Priya to send the budget in 3 days")
    stage.approve(stage.post(stage.review, "Send the budget"))
    sent = stage.post(stage.finance, "Send the budget")

    server.react(sent, stage.tom)
    server.react(sent, stage.priya, {"slack": "+1", "telegram": "👍"}[stage.platform])
    assert "done" not in stage.ask(stage.priya, "show T-1", stage.finance).text
    server.react(sent, stage.priya)
    answer = stage.post(stage.finance, "Marked as done")
    assert (answer.reply_to, answer.pings) == (sent.id, [])
    assert stage.changed(sent).buttons == ["Undo"]
    server.press(answer, "Undo", stage.priya)
    stage.wait_for(lambda: stored(stage, "T-1").is_open)

    stage.skew = timedelta(days=2, hours=12 - stage.app.clock().hour)
    remind_owners(stage.app)
    reminder = stage.post(stage.finance, "a reminder")
    assert reminder.pings == [stage.priya]
    server.press(reminder, "Mute", stage.priya)
    stage.wait_for(lambda: "Unmute" in stage.now(reminder).buttons)
    server.say(stage.finance, stage.priya, "done!", reminder.id)
    stage.wait_for(lambda: not stored(stage, "T-1").is_open)


def test_a_message_is_tracked_by_the_shortcut_and_finished_on_the_home_page(slack_stage):
    stage, slack = slack_stage, slack_stage.server
    elsewhere = slack.add_chat("random", invited=False)
    stage.start()
    aside = slack.say(elsewhere, stage.tom, "I'll water the plants")
    assert "only in a team's own" in slack.shortcut("Track as todo", elsewhere, aside, stage.tom)
    promise = stage.say(stage.priya, "I'll send the budget by tomorrow")
    assert "waiting for approval" in slack.shortcut("Track as todo", stage.launch, promise, stage.tom)
    assert "on the list already" in slack.shortcut("Track as todo", stage.launch, promise, stage.ana)

    assert "Nothing is open" in (page := slack.open_home(stage.priya)).text
    assert "Waiting" not in page.text
    page = slack.open_home(stage.ana)
    assert "From Tom Becker" in page.text
    assert "budget" not in page.text
    (label,) = page.buttons
    assert "Only an approver" in slack.press(page, label, stage.tom, wait=20)
    slack.press(page, label, stage.ana)
    stage.post(stage.review, "asked to see")
    stage.approve(stage.post(stage.review, "Send the budget"))
    assert [cited.message for cited in stored(stage, "T-1").evidence] == [promise]

    page = slack.open_home(stage.priya)
    assert page.buttons == ["Done", "Not mine", "Blocked", "Later"]
    slack.press(page, "Later", stage.priya, wait=20)
    slack.submit(stage.priya, dict.fromkeys(slack.form(stage.priya), "2999-01-01"))
    stage.wait_for(lambda: "2999" in slack.home(stage.priya).text)
    slack.press(page, "Done", stage.priya)
    stage.wait_for(lambda: slack.home(stage.priya).buttons == ["Undo"])
    stage.wait_for(lambda: stage.post(stage.finance, "Send the budget").buttons == ["Undo"])


def test_telegram_gets_its_menus_and_only_leaving_every_watched_chat_is_leaving(telegram_stage):
    stage, telegram = telegram_stage, telegram_stage.server
    stage.team["watch"].append(factory := telegram.add_chat("factory"))
    stage.start()
    menus = stage.wait_for(lambda: len(telegram.world.menus) == 2 and telegram.world.menus)
    assert list(menus[""]) == list(menus["zh"])
    assert menus["zh"]["mytodos"] == "我的待办"

    stage.say(stage.tom, "hello")
    telegram.leave(stage.launch, stage.tom)
    stage.say(stage.ana, "bye")
    assert not has_left(stage, stage.tom)
    telegram.leave(factory, stage.tom)
    stage.wait_for(lambda: has_left(stage, stage.tom))


def test_a_reminder_goes_by_direct_message_or_else_to_the_group(stage):
    server = stage.server
    stage.team |= {"working_hours": "mon-sun 00:00-23:59", "reminders": "direct"}
    stage.people[1]["timezone"] = "UTC"
    stage.start()
    stage.ask(stage.tom, "add todo: Priya to send the budget in 3 days")
    stage.approve(stage.post(stage.review, "Send the budget"))
    stage.post(stage.finance, "Send the budget")
    stage.skew = timedelta(days=2, hours=12 - stage.app.clock().hour)
    if stage.platform == "telegram":  # where a bot cannot write first
        stage.wait_for(lambda: remind_owners(stage.app) or stage.posts(stage.finance, "a reminder"))
        server.say(stage.priya, stage.priya, "/start")
        stage.post(stage.priya, "my todos")
        stage.skew += timedelta(days=2)
    remind_owners(stage.app)
    server.press(stage.post(stage.priya, "a reminder"), "Done", stage.priya)
    stage.wait_for(lambda: not stored(stage, "T-1").is_open)
    assert len(stage.posts(stage.finance, "a reminder")) == (stage.platform == "telegram")
