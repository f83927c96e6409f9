"""Every verb that 0.1.0 put on a button still does what it did. Each press has a subject of its own."""

from tests.upgrades.waiting import ANA, KIM, NOOR, PRIYA, REVIEW, SAM, TOM, WEI


def todo(number, field):
    return f"SELECT json_extract(todo, '$.{field}') FROM todos WHERE team = 'launch' AND number = {number}"


def proposal(number, path):
    return f"SELECT json_extract(proposal, '$.{path}') FROM proposals WHERE id = {number}"


def plan(number, path):
    return f"SELECT json_extract(exchange, '$.{path}') FROM exchanges WHERE id = {number}"


def delivery(number, column):
    return f"SELECT {column} FROM deliveries WHERE id = {number}"


def quiet_until(account):
    return f"SELECT until FROM quiet_accounts WHERE account = '{account}'"


def opt_out(account, expression):
    return f"SELECT {expression} FROM opt_outs WHERE account = '{account}'"


WAITING_WITH_T19 = "SELECT count(*) FROM proposals WHERE state = 'waiting' AND proposal LIKE '%\"T-19\"%'"

# The button's data, who presses it, their reply to the question that it asks, a query, and its result before and after.
PRESSES = [
    ("page|2|1|0||1", TOM, None, delivery(16, "page"), [0], [1]),
    ("approve|2|1|0", ANA, None, todo(16, "title"), [], ["Draft the partner newsletter"]),
    ("reject|3|1|0", ANA, None, proposal(3, "state"), ["waiting"], ["rejected"]),
    ("restore|4|1|0", ANA, None, WAITING_WITH_T19, [0], [1]),
    ("drop|5|1|20", ANA, None, proposal(5, "dropped"), ["[]"], ['["T-20"]']),
    ("keep|6|2|21", ANA, None, proposal(6, "dropped"), ['["T-21"]'], ["[]"]),
    ("edit|7|1|22", ANA, "Count them", proposal(7, "changes[0].after.title"), ["Count the chairs"], ["Count them"]),
    ("merge|9|1|24", ANA, "T-7", proposal(9, "changes[0].after.id"), ["T-24"], ["T-7"]),
    ("add|14|1|0", SAM, "Sweep the floor", proposal(14, "changes[1].after.title"), [None], ["Sweep the floor"]),
    ("done|5|0|1", TOM, None, todo(1, "status"), ["open"], ["done"]),
    ("undo|5|0|2", TOM, None, todo(2, "status"), ["done"], ["open"]),
    ("not_mine|5|0|3", TOM, None, todo(3, "owner"), [TOM], [None]),
    ("blocked|5|0|4", TOM, None, todo(4, "blocked"), [False], [True]),
    ("unblocked|5|0|5", TOM, None, todo(5, "blocked"), [True], [False]),
    ("later|5|0|6", TOM, "March 31", todo(6, "due"), ["2026-03-20"], ["2026-03-31"]),
    ("snooze|18|0|0", TOM, None, quiet_until(TOM), [], ["2026-03-12"]),
    ("mute|19|0|0", PRIYA, None, quiet_until(PRIYA), [], ["9999-01-01"]),
    ("unmute|20|0|0", ANA, None, quiet_until(ANA), ["9999-01-01"], ["0001-01-01"]),
    ("arrived|7|1|0", ANA, None, delivery(7, "state || attempts"), ["uncertain1"], ["sent1"]),
    ("resend|8|1|0", ANA, None, delivery(8, "state || attempts"), ["failed1"], ["sent2"]),
    ("plan_confirm|1|5|0", PRIYA, None, todo(14, "status"), ["open"], ["done"]),
    ("plan_cancel|2|5|0", PRIYA, None, plan(2, "steps[0].progress"), ["pending"], ["struck"]),
    ("plan_strike|3|5|1", PRIYA, None, plan(3, "steps[0].progress"), ["pending"], ["struck"]),
    (f"forget_me|48|0|0||{KIM}", KIM, None, "SELECT count(*) FROM events WHERE event LIKE '%lobby looks%'", [1], [0]),
    (f"forget_not|49|0|0||{WEI}", WEI, None, delivery(49, "card LIKE '%forget_me%'"), [True], [False]),
    (f"read_me|51|0|0||{NOOR}", NOOR, None, opt_out(NOOR, "resumed IS NOT NULL"), [False], [True]),
]


def test_every_button_that_was_posted_still_works(upgraded, subtests):
    upgraded.start()
    for data, account, reply, sql, before, after in PRESSES:
        with subtests.test(data):
            assert upgraded.column(sql) == before
            earlier = {(post.chat, post.id) for post in upgraded.posts()}
            upgraded.press(data, account)
            if reply:
                (question,) = (post for post in upgraded.posts() if (post.chat, post.id) not in earlier)
                if "Title" in question.buttons:
                    upgraded.server.press(question, "Title", account)
                    upgraded.settle()
                upgraded.reply(question, account, reply)
            assert upgraded.column(sql) == after

    with subtests.test("bring_up"):
        # Only Slack draws the home page, but its buttons carry the same data. This is what 0.1.0 gave Ana's.
        upgraded.ask(ANA, ANA, "help")
        upgraded.server.press_data(upgraded.server.posts(ANA)[-1], "bring_up|10|0|0", ANA)
        upgraded.settle()
        assert [key.data for key in upgraded.server.posts(REVIEW)[-1].keys] == ["page|10|1|0||0"]

    with subtests.test("a reply to the prompt that was left open"):
        (prompt,) = (post for post in upgraded.old_posts if "Edit T-25" in post.text)
        upgraded.reply(prompt, ANA, "Tune the piano")
        assert upgraded.column(proposal(10, "changes[0].after.title")) == ["Tune the piano"]

    with subtests.test("cancelling and striking out do nothing else"):
        assert upgraded.column("SELECT state FROM exchanges WHERE id IN (2, 3) ORDER BY id") == [
            "done",
            "awaiting_confirmation",
        ]
        assert upgraded.column(todo(13, "status")) == ["open"]
        assert upgraded.column(opt_out(WEI, "account")) == []

    with subtests.test("cards that are found by their key change in place"):
        now = {(post.chat, post.id): post for post in upgraded.posts()}
        for verb in ("arrived", "resend", "plan_confirm|1", "plan_cancel|2"):
            old = [post for post in upgraded.old_posts if any(key.data.startswith(verb) for key in post.keys)]
            assert {bool(now[post.chat, post.id].keys) for post in old} == {False}
