"""Slack's richer posts, from the socket or the history to the ledger."""

import pytest

from tests.live.steps import ledger
from tests.support.slack.posts import canvas, canvas_list, canvas_mention, form, mail_file, table

CANVAS = {"mime": "application/vnd.slack-docs", "filetype": "quip"}


def approve_posted(stage):
    """Digests and approves what was posted, and gives the first three words and the owner of each todo."""
    stage.server.settle()
    stage.approve()
    return sorted((" ".join(todo.title.split()[:3]), todo.owner) for todo in ledger(stage).values())


@pytest.mark.parametrize("live", [True, False])
def test_posts_through_apps_forms_mail_and_tables_are_read_and_bots_are_not(slack_stage, live):
    stage = slack_stage.start()
    slack, chat, ana = stage.server, stage.launch, stage.ana
    slack.say(chat, ana, "I'll send the samples by Friday :tada:", bot_id="B1", live=live)
    slack.say(chat, slack.add_user("Backup", is_bot=True), "I'll retry the backup by Friday", bot_id="B2", live=live)
    slack.say(chat, ana, "", live=live, **table(("Task", "Owner"), ("Print the badges", "Ana")))
    request = form(f"From {slack.at(ana)}\n*Task*\nBook the venue\n*Owner*\n{slack.at(ana)}")
    slack.post_as_slack(chat, {key: value for key, value in request.items() if key != "ts"}, live=live)
    letter = mail_file("I'll sign the lease by Friday.", name="")
    slack.post_as_slack(chat, {"user": "USLACKBOT", "bot_id": "B3", "files": [letter]}, live=live)

    titles = ("Book the venue", "Print the badges", "Send the samples", "Sign the lease")
    assert approve_posted(stage) == [(title, ana) for title in titles]


def test_a_canvas_and_a_huddles_action_items_are_read(slack_stage):
    stage = slack_stage.start()
    slack, ana = stage.server, canvas_mention(stage.ana)
    plan = canvas(
        "<h1>Plan</h1>",
        canvas_list(ana, ["print the badges"]),
        canvas_list(f"{ana} order pens", ticked=[f"{ana} order pens"]),
    )
    slack.say(stage.launch, stage.ana, "", files=[slack.add_file("Plan_v1.final", plan, **CANVAS)])
    notes = canvas(
        "<p class='line'>Slack AI took notes for this huddle.</p>",
        f"<h2>:handshake: Attendees</h2><p class='line'>{ana}</p><h2>:star: Summary</h2>",
        canvas_list(f"{ana} will look into larger rooms next week [1:02]"),
        "<h2><control><img alt='white_check_mark'>:white_check_mark:</img></control> Action items</h2>",
        canvas_list(f"{ana} to book the venue by Friday [2:30]"),
        "<p class='embedded-file'>File ID: sf:F0000000AB</p>",
    )
    file = slack.add_file("Huddle notes", notes, **CANVAS)
    huddle = {"user": "USLACKBOT", "subtype": "huddle_thread", "room": {"has_ended": False}, "files": [file]}
    root = slack.post_as_slack(stage.launch, huddle)
    ready = f"AI huddle notes are ready. <https://example.slack.com/docs/T1/{file['id']}|View AI Notes>"
    slack.post_as_slack(stage.launch, {"user": "USLACKBOT", "text": ready, "thread_ts": root})

    assert approve_posted(stage) == [("Book the venue", stage.ana), ("Print the badges", stage.ana)]


def test_a_canvas_posted_again_does_not_bring_finished_work_back(slack_stage):
    stage = slack_stage.start()
    plan = canvas("<h1>Action items</h1>", canvas_list(f"{canvas_mention(stage.ana)} to print the badges"))
    file = stage.server.add_file("Plan", plan, **CANVAS)
    stage.say(stage.ana, "", files=[file])
    assert approve_posted(stage) == [("Print the badges", stage.ana)]
    stage.ask(stage.ana, "done `T-1`")
    stage.say(stage.ana, "I'll book the venue by Friday", files=[file])

    assert approve_posted(stage) == [("Book the venue", stage.ana), ("Print the badges", stage.ana)]


def test_a_doubting_emoji_closes_nothing_and_a_bold_id_is_an_id(slack_stage):
    stage = slack_stage.start()
    stage.say(stage.ana, "I'll print the badges by Friday")
    approve_posted(stage)
    for doubt in (":question:", ":x:", ":thinking_face:"):
        stage.ask(stage.ana, f"T-1 done {doubt}")
    assert ledger(stage)["T-1"].is_open
    stage.ask(stage.ana, "done *T-1* :tada:")
    assert not ledger(stage)["T-1"].is_open
