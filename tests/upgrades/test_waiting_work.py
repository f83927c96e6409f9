"""What 0.1.0 left unfinished is finished exactly once, and what it had finished is not done again."""

import json
from datetime import timedelta
from fnmatch import fnmatchcase

from tests.support.telegram.world import BOT, number
from tests.upgrades.pins import paths, pinned
from tests.upgrades.waiting import (
    ANA,
    DESIGN,
    FINANCE,
    IVO,
    KIM,
    LAUNCH,
    NOOR,
    PRIYA,
    REVIEW,
    STUDIO,
    SUPPORT,
    TOM,
    UNFINISHED_JOBS,
)

KEYS = "SELECT key FROM deliveries"


def hear_everything_again(upgraded):
    """Telegram repeats every message that people have sent, and Priya's tick on her dispatch."""
    server = upgraded.server
    server.restart_update_ids(500_053)  # with the date, it is part of the key of the answer to the tick
    place = {"chat": server.world.rooms[number(FINANCE)].chat, "message_id": 1, "date": 1773223221}
    tick = {"old_reaction": [], "new_reaction": [{"type": "emoji", "emoji": "💯"}]}
    server.push("message_reaction", {**place, **tick, "user": server.world.users[number(PRIYA)]})
    for room in server.world.rooms.values():
        for message in list(room.messages.values()):
            if message["from"] != BOT:
                server.push("message", message)
    upgraded.settle()


def test_every_unfinished_job_ends_and_nothing_is_posted_twice(upgraded):
    unfinished = upgraded.column(UNFINISHED_JOBS)
    assert len({job.partition(":")[0] for job in unfinished}) == 11  # kinds of job
    assert upgraded.column("SELECT count(*) FROM events WHERE event LIKE '%flat tyre%'") == [1]
    upgraded.start()
    hear_everything_again(upgraded)
    upgraded.stage.stop()  # which waits for the checks that run at every start, such as for reminders
    assert upgraded.column(f"{KEYS} WHERE state IN ('pending', 'sending')") == []

    ended = dict(upgraded.rows("SELECT workflow_uuid, status FROM workflow_status"))
    assert {job: ended[job] for job in unfinished} == dict.fromkeys(unfinished, "SUCCESS")
    expected = [
        (LAUNCH, "T-7 Print the flyers"),  # answered, but not yet sent
        (LAUNCH, "T-4 Book the photographer"),  # not yet answered
        (FINANCE, "T-27 Archive the receipts"),  # approved, but not yet released
        (DESIGN, "Update the pricing slides"),  # a question that was waiting for the model
        (SUPPORT, "T-28 Answer the open tickets"),  # released, but not yet sent
        (STUDIO, "T-1 Edit the trailer"),  # a digest that had not been drafted
    ]
    posts = upgraded.new_posts()
    assert [post.chat for post in posts] == [chat for chat, _ in expected]
    for post, (_, words) in zip(posts, expected, strict=True):
        assert words in post.text
    assert "the bot was off at 09:00" in posts[-1].text  # from the job's argument

    (waited,) = (post for post in upgraded.old_posts if post.text == "Working on it…")
    assert "Send the budget to finance" in upgraded.stage.now(waited).text
    assert "badges by March 30" in upgraded.stage.post(REVIEW, "T-26").text  # its message had been edited
    assert upgraded.column("SELECT state FROM deliveries WHERE id IN (7, 8, 57) ORDER BY id") == [
        "uncertain",
        "failed",
        "uncertain",  # cut short while it was being sent
    ]
    assert upgraded.rows("SELECT message, state FROM attachments ORDER BY message") == [
        ("64", "read"),
        ("67", "read"),
        ("68", "unread"),  # Telegram no longer has the voice note
    ]
    assert upgraded.column("SELECT count(*) FROM events WHERE event LIKE '%quote is 900%'") == [1]
    assert upgraded.column("SELECT count(*) FROM events WHERE event LIKE '%flat tyre%'") == [0]
    assert upgraded.column("SELECT erased IS NOT NULL FROM opt_outs WHERE account = ?", IVO) == [True]
    assert upgraded.column("SELECT team FROM runs ORDER BY id") == ["launch", "launch", "shop", "studio"]


def test_new_work_gets_the_keys_and_arguments_that_the_release_gave(upgraded):
    """A message is posted once for each key, so a key in a new format would repeat what is under way."""
    old, server = set(upgraded.column(KEYS)), upgraded.server
    upgraded.stage.env["WEEKLOOP_MENTION_RATE"] = "3"
    # By Friday a digest is due, and so are reminders to approvers and owners.
    upgraded.pass_time(timedelta(days=2, hours=6))
    upgraded.start()
    upgraded.stage.wait_for(lambda: upgraded.rows(f"{KEYS} WHERE key LIKE 'launch:remind:%:2026-03-13%'"))
    upgraded.stage.wait_for(lambda: upgraded.rows("SELECT 1 FROM runs WHERE key LIKE 'digest:launch:2026-03-13%'"))
    upgraded.settle()
    upgraded.press("blocked|5|0|4", TOM)
    upgraded.press("later|5|0|6", TOM)
    server.drop_reply(chat=REVIEW)
    again = upgraded.ask(REVIEW, ANA, "digest")
    paused, resumed = (upgraded.ask(LAUNCH, ANA, words) for words in ("pause until 20 March", "resume"))
    upgraded.ask(LAUNCH, ANA, "help")
    forget = upgraded.ask(LAUNCH, KIM, "forget me")
    upgraded.ask(LAUNCH, NOOR, "my todos")

    new = set(upgraded.column(KEYS)) - old
    formats = [
        f"launch:reply:{LAUNCH}:66:0",
        f"launch:dispatch:12:{FINANCE}:0",
        "studio:digest:[1-9][0-9]",
        f"launch:digest:launch:{REVIEW}:{again}",
        "launch:alert:[1-9][0-9]:1",
        "launch:remind:T-8:2026-03-13T16:*+00:00",
        "launch:blocked:T-4:2026-03-13T16:*+00:00",
        f"launch:prompt:{LAUNCH}:later|5|0|6:2026031316??",
        f"launch:paused:{LAUNCH}:{paused}",
        f"launch:resumed:{LAUNCH}:{resumed}",
        f"launch:too_many_mentions:{ANA}:2026031316??",
        f"launch:forget:{LAUNCH}:{forget}",
        f"launch:unread:{LAUNCH}:{NOOR}:2026031316??",
    ]
    assert [wanted for wanted in formats if not any(fnmatchcase(key, wanted) for key in new)] == []

    job = "digest:launch:2026-03-13T16:00:00+00:00"
    (inputs,) = upgraded.column("SELECT inputs FROM workflow_input WHERE workflow_uuid = ?", job)
    team, argument = json.loads(inputs)["positionalArgs"][:2]
    assert team == "launch"
    assert set(pinned("jobs")["digest_argument"]) - paths(json.loads(argument)) == set()
