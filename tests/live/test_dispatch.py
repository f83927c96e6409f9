"""What owners are sent, and what their buttons do."""

import re
from datetime import UTC, datetime, timedelta

from domain.changes import Change
from domain.todos import Todo
from pipelines.todos import proposing
from tests.live.phone import Phone
from tests.live.promises import BUDGET, CONTRACT, INSURANCE
from tests.live.steps import digest_of, in_days, ledger, wait_until_idle
from tests.support.telegram.server import TelegramServer


def test_an_owner_finishes_postpones_blocks_and_hands_back(stage):
    stage.start()
    ana, priya, tom = (Phone(stage, account) for account in (stage.ana, stage.priya, stage.tom))
    ana.tap(digest_of(stage, (stage.priya, BUDGET), (stage.priya, INSURANCE)), "Approve all")
    [card] = stage.posts(stage.finance)
    assert card.pings == [stage.priya]
    for label in ("Done", "Not mine", "Blocked", "Later"):
        assert tom.press(card, label, "T-1") == "Only the owner of T-1 or an approver can do that."

    assert "finance · done" in priya.tap(card, "Done", "T-1").text
    assert priya.press(card, "Done", "T-1") == "T-1 is already done."
    assert ana.tap(card, "Undo", "T-1").text == card.text

    for days in (20, 21):  # the second within the same minute
        typed, shown = in_days(days)
        assert f"due {shown}" in priya.fill(card, "Later", "T-1", {"Due": typed}).text
    priya.fill(card, "Later", "T-1", {"Due": in_days(-2)[0]})
    assert ledger(stage)["T-1"].due.isoformat() == typed

    assert "blocked" in priya.tap(card, "Blocked", "T-1").text
    priya.press(card, "Blocked", "T-1")
    assert "blocked" not in priya.tap(card, "Unblocked", "T-1").text
    assert len(stage.posts(stage.review, "Priya Nair is blocked on T-1")) == 1

    assert "T-2 no longer yours" in priya.tap(card, "Not mine", "T-2").text
    [returned] = stage.posts(stage.review, "Priya Nair says “not mine”")
    returned = ana.fill(returned, "Edit", "T-2", {"Owner": "Ana Ruiz"})
    assert not stage.posts(stage.launch, "T-2")
    ana.tap(returned, "Approve all")
    [handed] = stage.posts(stage.launch, "T-2")
    assert handed.pings == [stage.ana]
    assert len(stage.posts(stage.finance, "Your todos")) == 1


def test_a_former_owner_hears_no_more_and_a_leavers_work_returns_to_the_approver(stage):
    stage.start()
    ana, priya = Phone(stage, stage.ana), Phone(stage, stage.priya)
    ana.tap(digest_of(stage, (stage.priya, INSURANCE), (stage.tom, CONTRACT)), "Approve all")
    [priyas] = stage.posts(stage.finance)
    stage.skew = timedelta(days=2)
    card = digest_of(stage, (stage.ana, BUDGET))
    assert "Overdue (2)" in card.text
    ana.fill(card, "Edit", "T-3", {"Owner": "Tom Becker"})
    card = ana.fill(card, "Edit", "T-1", {"Owner": "Ana Ruiz"})
    stage.server.leave(stage.launch, stage.tom)
    stage.say(stage.ana, "good morning")  # events are handled in order, so Tom's leaving has been heard

    ana.tap(card, "Approve all")

    assert "insurance" not in stage.now(priyas).text
    assert not stage.now(priyas).pings
    assert "Only the owner" in priya.press(priyas, "Done", "T-1")
    latest = stage.posts(stage.launch, "Your todos")[-1]
    assert (re.findall(r"T-\d+", latest.text), latest.pings) == (["T-1"], [stage.ana])
    assert "T-3" in stage.post(stage.review, "Tom Becker has left").text

    card = digest_of(stage)
    assert card.text.count("Tom Becker has left") == 2
    ana.tap(card, "Approve all")
    assert [todo.owner for todo in ledger(stage).values()] == [stage.ana, None, None]
    assert len(stage.posts(stage.finance)) == 1


def test_a_todo_raised_on_slack_is_delivered_and_finished_on_telegram(slack_stage):
    stage = slack_stage
    with TelegramServer() as telegram:
        account, group = telegram.add_user("Priya Nair"), telegram.add_chat("Treasury")
        stage.people[1] |= {"accounts": [stage.priya, account], "group": group}
        stage.env |= telegram.env
        stage.start()
        card = digest_of(stage, (stage.priya, BUDGET))
        assert "goes to Treasury" in card.text

        assert "✓ Treasury: sent" in Phone(stage, stage.ana).tap(card, "Approve all").text
        [dispatch] = telegram.posts(group)
        assert dispatch.pings == [account]
        Phone(stage, account, telegram).tap(dispatch, "Done", "T-1")
        assert ledger(stage)["T-1"].status == "done"
        stage.stop()
        assert not telegram.violations


def test_two_hundred_hostile_titles_are_paged_and_sent_whole_and_ping_only_their_owners(stage):
    stage.start()
    digest_of(stage, (stage.tom, "good morning"))
    ana = Phone(stage, stage.ana)
    pieces = (
        "<!channel> <!here>",
        "@all @everyone",
        "*a* _b_ `c` <b>&amp;",
        "发给财务" * 25,
        "🎉👩‍👩‍👧" * 15,
        "/digest",
    )
    titles = {f"T-{n + 1}": f"{pieces[n % len(pieces)]} №{n}" for n in range(200)}
    with stage.app.transaction("launch") as tx:
        owners = (stage.priya, stage.tom, stage.ana) * 67
        raised = [
            Todo(title, stage.launch, datetime.now(UTC), tx.next_todo_id(), owner)
            for title, owner in zip(titles.values(), owners, strict=False)
        ]
        proposing.propose_changes(tx, [Change(None, todo) for todo in raised], stage.ana)
    wait_until_idle(stage)

    pages = [stage.posts(stage.review)[-1]]
    while "Next ›" in pages[-1].buttons:
        pages.append(ana.tap(pages[-1], "Next ›"))
    assert [todo for page in pages for todo in re.findall(r"T-\d+", page.text)] == list(titles)
    assert all("Approve all" in page.buttons and not page.pings for page in pages)
    assert ana.tap(pages[-1], "‹ Previous").text == pages[-2].text
    ana.tap(pages[-1], "Approve all")

    sent = stage.posts(stage.finance) + stage.posts(stage.launch, "Your todos")
    lines = [line for post in sent for line in post.text.splitlines() if line.startswith("T-")]
    assert sorted(lines) == sorted(f"{todo} {title}" for todo, title in titles.items())
    owner_of = {todo.id: todo.owner for todo in raised}
    for post in sent:
        assert set(post.pings) == {owner_of[todo] for todo in re.findall(r"T-\d+", post.text)}
        assert not post.links
