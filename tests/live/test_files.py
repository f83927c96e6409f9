"""The report and the spreadsheet as files, through the real SDKs."""

from datetime import timedelta

LAST_CALL = {"slack": "files.completeUploadExternal", "telegram": "sendDocument"}


def test_the_report_and_the_spreadsheet_arrive_in_the_thread_and_are_not_read_back(stage):
    stage.team["watch"].append(stage.review)
    stage.start()
    stage.say(stage.priya, "I'll send the budget by tomorrow")
    stage.approve()

    asked = stage.server.mention(stage.review, stage.tom, "report")
    caption = stage.post(stage.review, "open it in a browser")
    stage.ask(stage.ana, "导出表格", stage.review)

    (page_name, page), (sheet_name, sheet) = stage.server.files_in(stage.review)
    assert caption.reply_to == asked
    assert (page_name[-5:], sheet_name[-4:]) == (".html", ".csv")
    assert page.decode().lower().startswith("<!doctype html")
    assert "Send the budget" in page.decode()
    assert "T-1,Send the budget,Priya Nair" in sheet.decode("utf-8-sig")
    assert not stage.stored(stage.review, caption.id)


def test_slack_finds_a_file_whose_reply_was_lost(slack_stage):
    stage, slack = slack_stage.start(), slack_stage.server
    slack.lose_reply(LAST_CALL["slack"])
    stage.ask(stage.ana, "spreadsheet", stage.review)
    stage.ask(stage.ana, "id", stage.review)  # it waits until the file is settled

    assert len(slack.files_in(stage.review)) == 1
    assert not stage.posts(stage.review, "uncertain")


def test_slack_asks_before_it_repeats_a_file_that_it_cannot_find(slack_stage):
    stage, slack = slack_stage.start(), slack_stage.server
    slack.fail(LAST_CALL["slack"], "internal_error", times=1)
    slack.mention(stage.review, stage.ana, "spreadsheet")
    stage.wait_for(lambda: slack.calls_to(LAST_CALL["slack"]))
    stage.skew = timedelta(minutes=1)

    alert = stage.post(stage.review, "uncertain whether the file")
    assert not slack.files_in(stage.review)
    slack.press(alert, "Send again", stage.ana)
    assert len(stage.wait_for(lambda: slack.files_in(stage.review))) == 1


def test_telegram_asks_about_a_file_whose_reply_was_lost(telegram_stage):
    stage, telegram = telegram_stage.start(), telegram_stage.server
    telegram.drop_reply(LAST_CALL["telegram"])
    telegram.mention(stage.review, stage.ana, "report")

    alert = stage.post(stage.review, "uncertain whether the file")
    telegram.press(alert, "It arrived", stage.ana)
    assert "confirmed" in stage.changed(alert).text
    assert len(telegram.files_in(stage.review)) == 1


def test_a_missing_scope_is_explained_and_the_file_follows_once_it_is_added(slack_stage):
    stage, slack = slack_stage, slack_stage.server
    slack.workspace.scopes.remove("files:write")
    alert = stage.start().ask(stage.ana, "report", stage.review)
    assert "Add the scope files:write under OAuth & Permissions" in alert.text

    slack.workspace.scopes.add("files:write")
    slack.press(alert, "Send again", stage.ana)
    assert len(stage.wait_for(lambda: slack.files_in(stage.review))) == 1


def test_a_broken_file_host_holds_up_no_other_message(slack_stage):
    stage, slack = slack_stage.start(), slack_stage.server
    slack.fail("upload", None, status=503)

    assert "did not take the file (HTTP 503)" in stage.ask(stage.ana, "report", stage.review).text
    assert not slack.calls_to(LAST_CALL["slack"])
