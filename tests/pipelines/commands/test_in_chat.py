"""The real bot against the loopback platforms."""

from datetime import UTC, datetime, timedelta

from domain.changes import Change
from domain.todos import Evidence, Todo
from pipelines.todos import ledger
from storage import todos
from tests.live.phone import Phone


def listed(stage, title, owner, chat=None, **more):
    """Put an approved todo into the ledger."""
    chat, now = chat or stage.launch, datetime.now(UTC)
    evidence = (Evidence(chat, "1", f"as promised: {title}", now, owner),)
    with stage.app.transaction("launch") as tx:
        todo = Todo(title, chat, now, tx.next_todo_id(), owner, evidence=evidence, **more)
        ledger.commit(tx, [Change(None, todo)], stage.ana)
    return todo.id


def stored(stage, todo):
    with stage.app.db.read() as session:
        return todos.get(session, "launch", todo)


def test_an_addition_waits_for_the_press_and_cannot_be_acted_on_before(stage):
    stage.start()
    reply = stage.ask(stage.tom, "add todo: Priya to send the budget tomorrow")
    assert "Send the budget" in reply.text
    assert "waiting for approval" in reply.text
    assert not reply.pings
    assert "waiting for approval" in stage.ask(stage.tom, "todos").text
    assert "still waiting" in stage.ask(stage.ana, "done T-1").text
    assert "on the list already" in stage.ask(stage.tom, "add todo: Priya to send the budget").text
    assert "I know no T-1" in stage.ask(stage.priya, "show T-1", stage.finance).text
    assert stored(stage, "T-1") is None

    stage.approve(stage.post(stage.review, "Send the budget"))
    assert stage.post(stage.finance, "Send the budget").pings == [stage.priya]
    assert stored(stage, "T-1").due == datetime.now(UTC).date() + timedelta(days=1)
    assert "Marked as done" in stage.ask(stage.priya, "T-1 is done", stage.finance).text
    why = stage.ask(stage.tom, "why T-1").text
    assert "Priya to send the budget tomorrow" in why
    assert "new, approved by Ana Ruiz" in why
    assert "marked as done by Priya Nair" in why


def test_only_the_owner_or_an_approver_acts_and_on_all_todos_or_none(telegram_stage):
    stage = telegram_stage.start()
    listed(stage, "Book the venue", stage.tom)
    listed(stage, "Send the budget", stage.priya)
    assert "Only the owner of T-2" in stage.ask(stage.tom, "done T-1 and T-2").text
    assert "Tom Becker" in stage.ask(stage.tom, "is T-1 done?").text
    assert "can't read" in stage.ask(stage.tom, "due T-1 whenever").text
    assert "day to come" in stage.ask(stage.tom, "due T-1 2020-01-01").text
    assert "Which todo?" in stage.ask(stage.tom, "done").text
    assert "who you are" in stage.ask(None, "my todos").text
    assert (stored(stage, "T-1").status, stored(stage, "T-1").due) == ("open", None)

    stage.ask(stage.tom, "due T-1 tomorrow")
    stage.ask(stage.ana, "drop T-2")
    assert stored(stage, "T-1").due is not None
    assert stored(stage, "T-2").status == "cancelled"
    stage.ask(stage.priya, "reopen T-2")
    stage.ask(stage.ana, "assign T-2 to nobody")
    assert (stored(stage, "T-2").status, stored(stage, "T-2").owner) == ("open", None)


def test_an_assignment_reaches_the_new_owner_only_after_the_press(telegram_stage):
    stage = telegram_stage.start()
    listed(stage, "Book the venue", stage.tom)
    assert "exactly one person" in stage.ask(stage.ana, "assign T-1 to Zorro").text
    for _ in range(2):
        assert "waiting for approval" in stage.ask(stage.tom, "assign T-1 to Priya").text
    assert stored(stage, "T-1").owner == stage.tom
    assert not stage.posts(stage.finance)

    stage.approve(stage.post(stage.review, "Book the venue"))
    assert stage.post(stage.finance, "Book the venue").pings == [stage.priya]
    assert len(stage.posts(stage.review, "Book the venue")) == 1


def test_an_approver_confirms_her_own_request_where_she_made_it(stage):
    stage.start()
    card = stage.ask(stage.ana, "add todo: Priya to send the budget tomorrow")
    assert (card.buttons, card.pings) == (["Confirm", "Cancel"], [])
    assert "Only an approver" in Phone(stage, stage.tom).press(card, "Confirm")
    assert "Confirmed by Ana Ruiz" in Phone(stage, stage.ana).tap(card, "Confirm").text
    assert [post.pings for post in stage.posts(stage.finance)] == [[stage.priya]]
    assert not stage.posts(stage.review)


def test_each_chat_sees_only_its_own(telegram_stage):
    stage = telegram_stage.start()
    listed(stage, "Book the venue", stage.tom)
    listed(stage, "Send the budget", stage.priya, sent_to=(stage.finance,))
    stage.say(stage.tom, "the venue wants a deposit")

    def in_finance(words):
        return stage.ask(stage.ana, words, stage.finance).text

    for verb in ("show", "why", "done"):
        assert in_finance(f"{verb} T-1") == in_finance(f"{verb} T-9").replace("T-9", "T-1")
    assert "venue" not in in_finance("todos")
    assert "found nothing" in in_finance("search venue")
    why = in_finance("why T-2")
    assert "Send the budget" in why
    assert "as promised" not in why

    own = stage.ask(stage.tom, "todos", stage.tom).text
    assert "Book the venue" in own
    assert "budget" not in own
    assert "deposit" not in stage.ask(stage.tom, "search venue", stage.tom).text
    everything = stage.ask(stage.ana, "search venue", stage.review).text
    assert "Book the venue" in everything
    assert "deposit" in everything


def test_a_todo_added_in_private_shows_in_no_group_until_it_is_approved(telegram_stage):
    stage = telegram_stage.start()
    stage.say(stage.tom, "morning")
    card = stage.ask(stage.ana, "add todo for Tom: return the laptop", stage.ana)
    assert "laptop" not in stage.ask(stage.tom, "my todos").text
    stage.server.press(card, "Confirm", stage.ana)
    assert stage.post(stage.launch, "laptop").pings == [stage.tom]


def test_track_this_takes_the_parent_once(stage):
    stage.start()
    promise = stage.say(stage.priya, "I'll send the budget to finance by tomorrow")
    reply = stage.ask(stage.tom, "track this", reply_to=promise).text
    assert "Send the budget to finance\nPriya Nair · due" in reply
    assert "on the list already" in stage.ask(stage.tom, "track this", reply_to=promise).text
    stage.approve(stage.post(stage.review, "Send the budget"))
    assert "on the list already" in stage.ask(stage.tom, "track this", reply_to=promise).text
    stage.digest()
    assert stored(stage, "T-1").evidence[0].message == promise
    assert "(1)" in stage.ask(stage.tom, "todos").text

    remark = stage.say(stage.ana, "the lobby sign looks dated")
    assert "lobby sign looks dated\nTom Becker" in stage.ask(stage.tom, "track this for me", reply_to=remark).text
    assert "as a reply" in stage.ask(stage.tom, "track this").text


def test_a_long_list_is_capped_with_a_count_and_pings_nobody(stage):
    stage.start()
    yesterday = datetime.now(UTC).date() - timedelta(days=1)
    for number in range(40):
        listed(stage, f"<!channel> @all {number} " + "🎉" * 100, stage.priya, due=yesterday if number == 39 else None)
    reply = stage.ask(stage.tom, "Priya's todos")
    assert f"and {40 - reply.text.count('T-')} more" in reply.text
    assert reply.text.index("T-40") < reply.text.index("T-1")
    assert not reply.pings
    assert stage.ask(stage.tom, "overdue").text.count("T-") == 1


def test_search_links_to_messages_and_follows_edits_and_deletions(slack_stage):
    stage = slack_stage.start()
    message = stage.say(stage.tom, "下週的預算還沒批")
    found = stage.ask(stage.tom, "搜索 预算")
    assert "下週的預算還沒批" in found.text
    assert "Messages (1)" in found.text
    assert found.links

    stage.server.edit(stage.launch, message, "the invoices are late")
    stage.wait_for(lambda: "invoices" in stage.stored(stage.launch, message)[0].text)
    assert "found nothing" in stage.ask(stage.tom, "搜索 预算").text
    assert "are late" in stage.ask(stage.tom, "search invoice").text
    stage.server.delete(stage.launch, message)
    stage.wait_for(lambda: not stage.stored(stage.launch, message))
    assert "found nothing" in stage.ask(stage.tom, "search invoice").text


def test_a_reply_under_the_bots_message_counts_only_when_it_is_a_command(telegram_stage):
    stage = telegram_stage.start()
    listed(stage, "Book the venue", stage.tom)
    shown = stage.ask(stage.tom, "T-1")
    stage.ask(stage.tom, "id")  # a chat's messages go out in turn, so by now the bot has noted the first as its own
    before = len(stage.posts(stage.launch))
    for words in ("help", "can you close T-1?", "T-1 done"):
        stage.say(stage.tom, words, reply_to=shown.id)
    stage.post(stage.launch, "Marked as done")
    assert len(stage.posts(stage.launch)) == before + 1


def test_a_slash_command_is_answered_in_the_teams_language(telegram_stage):
    telegram_stage.team["language"] = "zh-Hant"
    stage = telegram_stage.start()
    stage.server.say(stage.tom, stage.tom, "/start")
    stage.say(stage.tom, "/help")
    assert "我的待辦" in stage.post(stage.launch, "T-12").text


def test_why_in_the_terminal_gives_evidence_and_history(telegram_stage):
    stage = telegram_stage.start()
    listed(stage, "Book the venue", stage.tom)
    stage.ask(stage.tom, "due T-1 tomorrow")
    printed = stage.run("why", "t1").stdout
    assert "as promised: Book the venue" in printed
    assert "changed by Tom Becker · no date → due" in printed
    missing = stage.run("why", "T-9")
    assert (missing.returncode, "There is no T-9" in missing.stderr) == (2, True)
