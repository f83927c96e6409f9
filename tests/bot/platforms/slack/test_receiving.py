from threading import Event

import pytest

from bot.platforms.slack.receiver import PRESS_THREADS, SlackReceiver
from domain.actions import Action
from domain.cards import Block, Button, Card, Choice, Field, Form, Span
from domain.errors import StorageError
from domain.events import Chat
from domain.platforms import Address, Outcome, Press
from tests.support.slack.posts import mail_file, share
from tests.support.slack.workspace import APP_TOKEN

EDIT = Action("edit", 7, 2, 12)
CARD = Card(tuple(Block(((Span(f"T-{n}"),),), (Button("Edit", Action("edit", 7, 2, n)),)) for n in (120, 12)))


@pytest.fixture
def connections():
    return []


@pytest.fixture
def receiver(platform, inbox, connections):
    receiver = SlackReceiver(platform, inbox, lambda: connections.append(True))
    yield receiver
    receiver.stop()


@pytest.fixture
def live(slack, receiver, connections):
    receiver.start()
    slack.wait_for(lambda: connections and slack.connected)
    return slack


@pytest.fixture
def post(slack, platform, launch):
    platform.post(Address(launch), CARD, "card")
    return slack.posts(launch)[0]


def test_a_message_arrives_with_its_chat_people_and_link(live, inbox, launch, ana, ben):
    message = live.say(launch, ana, f"{live.at(ben)} is R&D < 5?")
    live.settle()
    [heard] = inbox.heard
    assert (heard.chat, heard.sender, heard.request) == (Chat(launch, "launch"), ana, None)
    assert (heard.event.message, heard.event.text) == (message, "@Ben Okafor is R&D < 5?")
    assert [person.name for person in heard.people] == ["Ana Ruiz", "Ben Okafor"]
    assert heard.event.link.startswith("https://example.slack.com/archives/")


def test_a_file_in_slack_connect_and_a_mail_without_its_text_are_fetched_whole(live, inbox, launch, ana):
    notes = live.add_file("notes.txt", b"Notes", "text/plain")
    live.say(launch, ana, "", files=[{"id": notes["id"], "file_access": "check_file_info"}])
    live.say(launch, ana, "", files=[{"id": "F404", "file_access": "check_file_info"}])
    live.workspace.file_objects["F1"] = mail_file("I'll sign it", "Re: Lease")
    live.post_as_slack(launch, {"user": "USLACKBOT", "files": [{"id": "F1", "mode": "email"}]})
    live.settle()
    whole, gone, mail = (heard.event for heard in inbox.heard)
    assert [(file.name, file.source) for file in whole.attachments] == [("notes.txt", notes["url_private"])]
    assert [file.source for file in gone.attachments] == [None]
    assert (mail.speaker, mail.text) == (ana, "I'll sign it")


@pytest.mark.parametrize(("lacks", "shown"), [(set(), "@design"), ({"usergroups:read"}, "@group")])
def test_a_user_group_shows_by_its_handle_and_never_by_its_id(live, inbox, launch, ana, lacks, shown):
    live.workspace.scopes -= lacks
    live.say(launch, ana, live.add_group("design"))
    live.settle()
    assert inbox.texts == [shown]


def test_a_person_may_give_a_command_through_an_app_but_a_form_cannot_in_their_name(live, inbox, launch, ana):
    live.mention(launch, ana, "digest", bot_id="B1")
    text = f"Update from {live.at(ana)}: {live.at(live.bot)} digest"
    live.post_as_slack(launch, {"subtype": "bot_message", "workflow_id": "Wf1", "text": text})
    live.settle()
    assert {(heard.event.speaker, heard.sender, heard.request) for heard in inbox.heard} == {
        (ana, ana, "digest"),
        (ana, None, None),
    }


def test_a_linked_message_is_heard_when_slack_unfurls_it(live, inbox, launch, ana, ben):
    linking = share({"user": ben.removeprefix("slack:"), "ts": "1772445600.000100", "text": "I'll do it"})
    message = live.say(launch, ana, linking["text"])
    live.change(live.workspace.channel(launch), message, {"attachments": linking["attachments"]}, edited=False)
    live.settle()
    [shared] = inbox.heard[-1].shared
    assert (shared.speaker, shared.original.message) == (ben, "1772445600.000100")


def test_an_event_is_acknowledged_only_once_it_is_stored(live, inbox, launch, ana):
    live.sockets.ack_window = 0.2
    failures = [StorageError("locked")]

    def fail_once(_):
        if failures:
            raise failures.pop()

    inbox.before = fail_once
    live.say(launch, ana, "I'll do it")
    live.settle()
    assert live.envelopes[0].ack_seconds is None
    assert set(inbox.texts) == {"I'll do it"}


def test_a_shortcut_that_cannot_be_saved_is_answered(live, inbox, launch, ana):
    def locked(*_):
        raise StorageError("locked")

    inbox.track = locked
    assert live.shortcut("Track as todo", launch, live.say(launch, ana, "Book the venue"), ana) == "Not saved."


def test_a_mention_in_a_thread_is_a_request_that_knows_its_parent(live, inbox, launch, ana, ben):
    parent = live.say(launch, ben, "The lease runs out in May")
    live.mention(launch, ana, f"track this for {live.at(ben)}", parent)
    live.settle()
    as_message, as_mention = inbox.heard[1:]
    assert as_message == as_mention
    assert (as_message.request, as_message.parent.message) == ("track this for @Ben Okafor", parent)
    assert [mention.account for mention in as_message.event.mentions] == [ben]


def test_a_direct_message_is_a_request_in_a_chat_named_by_the_account(live, inbox, ana):
    live.say(ana, ana, "my todos")
    live.settle()
    [heard] = inbox.heard
    assert (heard.request, heard.chat, heard.event.chat) == ("my todos", Chat(ana, "Ana Ruiz", True, True), ana)


def test_edits_are_marked_and_link_previews_change_nothing(live, inbox, launch, ana):
    message = live.say(launch, ana, "by Friday")
    live.unfurl(launch, message)
    live.change(live.workspace.channel(launch), message, {"text": "by Sunday"}, edited=False)
    live.edit(launch, message, "by Monday")
    live.unfurl(launch, message)
    live.settle()
    assert inbox.texts == ["by Friday", "by Sunday", "by Monday"]
    assert [heard.event.edited is not None for heard in inbox.heard] == [False, True, True]


def test_deletions_are_reported_also_of_a_threads_parent(live, inbox, launch, ana):
    alone, parent = live.say(launch, ana, "oops"), live.say(launch, ana, "plan")
    live.say(launch, ana, "reply", parent)
    live.delete(launch, alone)
    live.delete(launch, parent)
    live.settle()
    assert inbox.deletions == [(launch, alone), (launch, parent)]


def test_bots_notices_and_malformed_messages_are_acknowledged_and_ignored(live, platform, inbox, launch, ana):
    platform.post(Address(launch), CARD, "own")
    live.say(launch, live.add_user("Deploys", is_bot=True), "deployed")
    live.say(launch, ana, "has joined", subtype="channel_join")
    live.say(launch, ana, "from nobody", user=None)
    live.settle()
    assert not inbox.heard
    assert [chat for chat, _ in inbox.skips] == [launch]


def test_a_burst_keeps_its_order_and_costs_no_call_per_message(live, inbox, launch, ana):
    calls = len(live.calls)
    for number in range(1500):
        live.say(launch, ana, str(number))
        if number % 300 == 299:
            live.settle()
    assert list(dict.fromkeys(inbox.texts)) == [str(number) for number in range(1500)]
    assert len(live.calls) - calls == 2


def test_a_flood_loses_nothing(live, inbox, launch, ana):
    """With a thousand frames waiting, some may reach the bot only when Slack sends them again, and so out of order."""
    for number in range(1500):
        live.say(launch, ana, str(number))
    live.settle()
    assert set(inbox.texts) == {str(number) for number in range(1500)}


@pytest.mark.parametrize(("missing", "names"), [(("info",), ["Ana Ruiz"]), (("info", "list"), [])])
def test_messages_are_kept_when_look_ups_fail(live, inbox, launch, ana, missing, names):
    for method in missing:
        live.fail(f"users.{method}", "unknown_method")
        live.fail(f"conversations.{method}", "internal_error", status=500)
    for _ in range(20):
        live.say(launch, ana, "still here")
    live.settle()
    assert len(inbox.heard) == 20
    assert [person.name for person in inbox.heard[-1].people] == names
    assert len(live.calls_to("users.info")) == len(live.calls_to("conversations.info")) == 1


def test_leaving_and_deactivation_are_reported(live, platform, inbox, launch, ana, ben):
    platform.pull(inbox, launch)
    live.leave(launch, ana)
    live.deactivate(ben)
    live.settle()
    assert (inbox.people[ana].left, inbox.people[ben].left) == (True, True)
    live.join(launch, ana)
    live.settle()
    assert not inbox.people[ana].left


def test_a_press_reaches_the_inbox_and_only_the_presser_is_told(live, inbox, post, launch, ana, ben):
    inbox.answer = lambda press: Outcome("Only <!channel> approvers")
    assert live.press(post, "Edit", ana, "T-12") == "Only <!channel> approvers"
    assert inbox.presses == [Press(EDIT.encode(), ana, launch, post.id, opens_forms=True)]
    assert not live.told(ben)


def test_a_press_in_a_direct_message_names_the_account_as_its_chat(live, platform, inbox, ana):
    platform.post(Address(ana), CARD, "direct")
    assert live.press(live.posts(ana)[0], "Edit", ana) == "Noted."
    assert inbox.presses[0].chat == ana


def test_presses_are_acknowledged_while_everything_else_is_stuck(live, inbox, post, launch, ana):
    free = Event()
    inbox.before = lambda _: free.wait()
    inbox.answer = lambda _: Outcome()
    live.say(launch, ana, "stuck")
    try:
        for _ in range(PRESS_THREADS + 2):
            live.press(post, "Edit", ana, wait=0)
    finally:
        free.set()
    live.wait_for(lambda: len(inbox.presses) == PRESS_THREADS + 2)


def test_a_form_opens_as_a_modal_and_comes_back_as_a_press(live, inbox, post, launch, ana, ben):
    owners = (Choice("Nobody", ""), Choice("Ana", ana), Choice("Ben " * 40, ben), Choice("Ben", "telegram:2"))
    fields = (
        Field("title", "Title", value="Send it", required=True),
        Field("owner", "Owner", "choice", ana, owners),
        Field("due", "Due", "date", "2026-03-12"),
        Field("into", "Merge into", "choice"),
    )
    form = Form("A title that is too long for a modal", Action("save", 7, 2, 12), fields, "Save", "Cancel")
    inbox.answer = lambda press: Outcome("Saved") if press.values else Outcome(form=form)
    live.press(post, "Edit", ana)
    assert live.form(ana) == {"Title": "Send it", "Owner": "Ana", "Due": "2026-03-12"}
    assert live.submit(ana, {"Owner": "Ben", "Due": ""}) == "Saved"
    values = {"title": "Send it", "owner": "telegram:2", "due": ""}
    assert inbox.presses[1] == Press("save|7|2|12", ana, launch, post.id, values, opens_forms=True)


def test_a_press_that_cannot_be_answered_does_not_stop_the_next(live, inbox, post, ana):
    fault = live.fail("chat.postEphemeral", "internal_error", times=1)
    live.press(post, "Edit", ana, wait=0)
    live.wait_for(fault.reached.is_set)
    assert live.press(post, "Edit", ana) == "Noted."


def test_it_starts_while_slack_is_down_and_announces_only_outages(slack, receiver, connections, inbox, launch, ana):
    slack.go_down()
    receiver.start()
    slack.come_back()
    slack.wait_for(lambda: len(connections) == 1)
    slack.socket_down()
    slack.socket_up()
    slack.wait_for(lambda: len(connections) == 2)
    inbox.troubles.clear()
    slack.refresh_socket()
    slack.wait_for(lambda: "slack" in inbox.troubles)  # each connection clears the platform's trouble
    slack.say(launch, ana, "back")
    slack.wait_for(lambda: inbox.texts == ["back"])
    assert len(connections) == 2
    slack.socket_down()
    slack.socket_up()
    slack.wait_for(lambda: len(connections) == 3)


def test_a_refused_app_token_is_reported_until_it_works(slack, receiver, connections, inbox):
    slack.revoke_token(APP_TOKEN)
    receiver.start()
    assert slack.wait_for(lambda: inbox.troubles.get("slack")).code == "slack_app_token"
    slack.restore_token(APP_TOKEN)
    slack.wait_for(lambda: connections)
    assert inbox.troubles["slack"] is None
