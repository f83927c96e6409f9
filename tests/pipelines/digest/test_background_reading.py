"""Chat is read into a draft between digests."""

import json
from dataclasses import replace
from datetime import timedelta

import pytest

from agent.extractors.builtin.extractor import BuiltinExtractor
from bot.output.formats.ledger_json import print_todos
from domain.events import Attachment, Modality
from domain.todos import Status
from pipelines.core.digest_request import DigestRequest
from pipelines.core.jobs import Job
from pipelines.digest.estimate import estimate
from pipelines.privacy import erasure, retention
from pipelines.reminders.reminding import remind_owners
from pipelines.runtime.workflows import WORKFLOWS
from pipelines.todos.waiting import waiting_changes
from storage import drafts, proposals, runs
from tests.support.changes import news_of, weak
from tests.support.model.perfect import listed_in, rows_in
from tests.support.model.server import Fail
from tests.support.sample_team import ANA, DESIGN, LAUNCH, PRIYA, REVIEW, TOM, march

VENUE = ("Book the venue", TOM, march(12))
BUDGET = "I'll send the budget to finance by Friday."
DONE = "I booked the venue, done."


def waiting(team):
    with team.transaction(write=False) as tx:
        return waiting_changes(tx)


def titles(team):
    return {todo: change.after.title for todo, change in waiting(team).items()}


def watch_extractor(team):
    """Return the list that gets the texts of each reading."""
    readings = []

    class Watched:
        def extract(self, week):
            readings.append([event.text for event in week.events])
            return BuiltinExtractor().extract(week)

    team.app.extractor = lambda _: Watched()
    return readings


def with_model(team, **settings):
    """Start a model that takes each "I'll …" for a todo, and "finished" for the end of the first one listed."""

    def script(request):
        found = []
        for row in (row for row in rows_in(request) if not row.is_context):
            entry = {"messages": [row.number], "quote": row.words, "title": row.words[5:], "confidence": 0.9}
            if row.words.startswith("I'll"):
                found.append(entry | {"owner": row.place[3]})
            elif row.words == "finished":
                found.append(entry | dict(zip(("id", "title"), listed_in(request)[0], strict=True), status="done"))
        return {"todos": found}

    team.start_model(**settings)
    team.model.script = script


def sent_to_model(team):
    return [row.words for request in team.model.requests for row in rows_in(request) if not row.is_context]


@pytest.mark.both_databases
def test_findings_wait_quietly_and_the_digest_proposes_them_for_the_whole_period(team):
    team.dispatch(VENUE)
    ledger = team.ledger()
    team.say(TOM, DONE)
    assert team.follow(hours=1) == []
    team.say(PRIYA, BUDGET)
    assert (team.follow(), team.ledger()) == ([], ledger)

    listed = team.ask(ANA, "todos", chat=REVIEW).text
    assert "reported done, waiting" in listed
    assert "T-2 Send the budget to finance" in listed

    digest = team.digest()
    assert "Read 2 messages" in digest.text
    team.press(digest, "Approve all", ANA)
    assert [(todo.id, todo.status) for todo in team.ledger().values()] == [("T-1", "done"), ("T-2", "open")]
    assert waiting(team) == {}


def test_json_tells_which_change_waits(team, capsys):
    team.dispatch(VENUE, ("Print the badges", PRIYA, None))
    team.say(TOM, DONE)
    team.follow()
    capsys.readouterr()
    with team.transaction(write=False) as tx:
        print_todos(tx, list(team.ledger().values()))
    listed = json.loads(capsys.readouterr().out)["todos"]
    assert [(todo["status"], todo["waiting"]) for todo in listed] == [("open", "done"), ("open", None)]


def test_only_the_conversation_under_way_is_read_again_and_its_todo_keeps_its_id(team):
    readings = watch_extractor(team)
    request = team.say(ANA, "Tom, can you book the venue by Friday?")
    team.follow()
    team.follow(minutes=1)
    team.say(TOM, "ok")
    team.follow()
    assert list(waiting(team)) == ["T-1"]
    team.wait(hours=1)
    team.say(PRIYA, BUDGET)
    team.follow()
    assert readings == [[request.text], [request.text, "ok"], [BUDGET]]
    assert {todo: change.after.owner for todo, change in waiting(team).items()} == {"T-1": TOM, "T-2": PRIYA}


@pytest.fixture(params=["provisional", "settled"])
def read(request, team):
    """Read what has been said, in either way that a draft holds it."""

    def read():
        if request.param == "settled":
            team.wait(hours=1)
            team.say(ANA, "Lovely weather")
        team.follow()

    return read


def test_an_edit_changes_the_draft_and_a_deletion_empties_it(team, read):
    promise = team.say(PRIYA, BUDGET)
    read()
    team.edit_message(promise, "I'll send the budget to finance by March 20.")
    assert waiting(team) == {}
    team.follow()
    assert {todo: change.after.due for todo, change in waiting(team).items()} == {"T-1": march(20)}
    team.inbox.deleted(LAUNCH, promise.message)
    assert waiting(team) == {}
    assert "budget" not in team.digest().text


def test_deleting_a_report_leaves_the_promise_before_it(team, read):
    team.say(TOM, "I'll book the venue by Friday.")
    read()
    report = team.say(TOM, DONE)
    read()
    assert waiting(team)["T-1"].kind == "done"
    team.inbox.deleted(LAUNCH, report.message)
    team.follow()
    assert {todo: change.kind for todo, change in waiting(team).items()} == {"T-1": "new"}


def test_a_reaction_reaches_the_draft_and_so_does_its_removal(team, read):
    promise = team.say(TOM, "I'll book the venue by Friday.")
    read()
    team.react(promise, TOM)
    team.follow()
    assert waiting(team)["T-1"].kind == "done"
    team.react(promise, TOM, "2", remove=True)
    team.follow()
    assert {todo: change.kind for todo, change in waiting(team).items()} == {"T-1": "new"}


def test_an_attachment_that_is_read_late_joins_the_draft(team, read):
    with team.jobs.held(Job.SEE):
        team.say(PRIYA, "", attachments=(Attachment("F", Modality.VOICE, transcript=BUDGET, recorded=True),))
        read()
        assert waiting(team) == {}
    team.follow()
    assert titles(team) == {"T-1": "Send the budget to finance"}


def test_erasure_and_retention_take_the_words_out_of_the_stored_draft(team, read):
    team.say(PRIYA, BUDGET)
    team.say(TOM, "I'll book the venue by Friday.")
    read()
    erasure.erase(team.app, [PRIYA], PRIYA)
    team.say(PRIYA, "I'll check the budget again by Friday.")
    stored = repr(team.read(drafts.get, "launch"))
    assert ("budget" in stored, "venue" in stored) == (False, True)
    team.follow()
    assert titles(team) == {"T-2": "Book the venue"}
    team.wait(days=91)
    retention.apply(team.app)
    assert "venue" not in repr(team.read(drafts.get, "launch"))


def test_the_draft_shows_new_work_only_where_it_was_said(team):
    team.say(PRIYA, BUDGET, chat=DESIGN)
    team.follow()
    assert "budget" not in team.ask(TOM, "todos").text
    assert "waiting for approval" in team.ask(TOM, "todos", chat=DESIGN).text


def test_a_card_under_review_stays_as_it_is_and_its_approval_holds_back_what_was_overtaken(team, read):
    team.say(TOM, "I'll book the venue by Friday.")
    digest = team.digest()
    shown = digest.card
    team.say(TOM, DONE)
    team.say(PRIYA, BUDGET)
    read()
    assert digest.card == shown
    team.press(digest, "Approve all", ANA)
    assert team.ledger() == {}
    team.press(team.digest(), "Approve all", ANA)
    assert [(todo.id, todo.status) for todo in team.ledger().values()] == [("T-1", "done"), ("T-2", "open")]


def test_news_of_rejected_work_leaves_the_draft(team, read):
    team.say(TOM, "I'll book the venue by Friday.")
    digest = team.digest()
    team.say(TOM, DONE)
    read()
    team.press(digest, "Reject all", ANA)
    assert waiting(team) == {}
    assert "T-1" not in team.digest().text


def test_what_a_person_sets_afterwards_outranks_the_draft(team, read):
    team.dispatch(VENUE)
    team.say(TOM, "The venue booking slips to March 17.")
    read()
    assert waiting(team)["T-1"].after.due == march(17)
    team.ask(TOM, "move T-1 to March 19")
    assert (team.todo("T-1").due, waiting(team)) == (march(19), {})
    team.digest()
    assert waiting(team) == {}


def test_work_that_is_tracked_by_hand_is_proposed_at_once_and_not_again(team, read):
    promise = team.say(PRIYA, BUDGET)
    read()
    team.ask(ANA, "track", parent=promise, reply_to=promise.message)
    assert len(team.read(proposals.waiting, "launch")) == 1
    assert list(titles(team).values()) == ["Send the budget to finance"]
    team.digest()
    assert list(titles(team).values()) == ["Send the budget to finance"]


REPORTS = [DONE, "The venue booking slips to March 24.", "I'm blocked on booking the venue, waiting on legal."]


@pytest.mark.parametrize("report", [*REPORTS, "Lovely weather"])
@pytest.mark.parametrize("proposed", [False, True])
def test_nobody_is_chased_for_what_they_reported(team, report, proposed):
    team.dispatch(VENUE)
    team.say(TOM, report)
    if proposed:
        team.digest()
    assert bool(team.reminders_until(march(14))) == (report not in REPORTS)


@pytest.mark.parametrize("reported", [False, True])
def test_a_reminder_that_is_resumed_after_a_crash_reads_what_was_said_meanwhile(team, reported):
    team.dispatch(VENUE)
    team.wait_until(march(11), hour=10)
    *finished, interrupted = WORKFLOWS[Job.REMIND].steps
    for step in finished:
        step(team.app, team.config.name)
    team.say(TOM, DONE if reported else "Good morning")
    before = len(team.posts)
    interrupted(team.app, team.config.name)
    team.run_jobs()
    assert len(team.posts) - before == (0 if reported else 1)


@pytest.mark.parametrize("speaker", [TOM, PRIYA])
def test_an_owner_is_not_chased_while_their_unclear_report_waits_under_possibly(team, speaker):
    team.dispatch(VENUE)
    report = news_of(team.todo("T-1"), team.say(speaker, "Rooftop it is"), status=Status.DONE)
    team.digest(suggestions=[weak(report)])
    assert bool(team.reminders_until(march(14))) == (speaker != TOM)


@pytest.mark.parametrize("before_the_digest", [False, True])
def test_an_approved_digest_does_not_chase_overdue_work_that_is_blocked(team, before_the_digest):
    team.dispatch(VENUE)
    team.wait_until(march(13))
    team.say(PRIYA, "I'll send the budget to finance.", chat=DESIGN)
    digest = None if before_the_digest else team.digest()
    team.say(TOM, REPORTS[2])
    digest = digest or team.digest()
    before = len(team.posts_in(LAUNCH))
    team.press(digest, "Approve all", ANA)
    assert (len(team.posts_in(LAUNCH)), "T-2" in team.ledger()) == (before, True)


def test_reminders_are_held_and_the_approvers_told_when_the_chat_cannot_be_read(team):
    team.dispatch(VENUE)
    team.say(TOM, DONE)
    team.wait_until(march(11), hour=10)
    team.app.extractor, before = lambda _: 1 / 0, len(team.posts)
    for _ in range(2):
        remind_owners(team.app)
        with pytest.raises(ZeroDivisionError):
            team.run_jobs()
        team.run_jobs()
    assert [(post.chat, post.text[:21]) for post in team.posts[before:]] == [(REVIEW, "Reminders are on hold")]


def test_a_model_reads_hourly_and_each_message_once_and_the_digest_counts_all_its_tokens(team):
    with_model(team)
    team.say(TOM, "I'll book the venue")
    team.follow(minutes=30)
    assert sent_to_model(team) == []
    team.follow(minutes=30)
    team.say(TOM, "finished")
    team.follow(minutes=58)
    assert len(team.model.requests) == 1
    team.follow(minutes=1)
    team.say(PRIYA, "I'll send the budget")
    team.digest()

    assert sent_to_model(team) == ["I'll book the venue", "finished", "I'll send the budget"]
    digest = team.read(runs.latest_digest, "launch")
    assert [(change.id, change.kind) for change in digest.changes] == [("T-1", "done"), ("T-2", "new")]
    assert (digest.coverage.messages, digest.coverage.usage.model_calls) == (3, 3)


def test_a_model_rests_during_a_pause_but_reads_before_a_reminder(team):
    team.dispatch(VENUE)
    with_model(team)
    team.ask(ANA, "pause until March 20", chat=REVIEW)
    team.say(TOM, "finished")
    team.follow(hours=5)
    assert sent_to_model(team) == []
    assert (team.reminders_until(march(13)), sent_to_model(team)) == ({}, ["finished"])


def test_the_built_in_extractor_stands_in_while_the_model_is_down(team):
    with_model(team)
    working, team.model.script = team.model.script, lambda _: Fail(400)
    team.say(PRIYA, BUDGET)
    team.follow(hours=1)
    assert titles(team) == {"T-1": "Send the budget to finance"}
    team.model.script = working
    team.restart()
    digest = team.digest()
    assert "T-1 send the budget to finance by Friday".lower() in digest.text.lower()
    assert "failed" not in digest.text


def test_the_budget_is_for_the_whole_period_and_the_digest_says_what_it_left_out(team):
    with_model(team)
    team.say(TOM, "I'll book the venue")
    team.follow(hours=1)
    team.restart(weekloop_model_budget=team.read(drafts.get, "launch").settled.found.usage.tokens + 10)
    for _ in range(2):
        team.say(ANA, "Lovely weather")
        team.follow(hours=1)
    assert "2 messages were over the model's token budget" in team.digest().text


def test_a_thrifty_model_is_not_called_for_idle_pieces_and_the_digest_counts_them_all(team):
    with_model(team, weekloop_model_thrifty=True)
    for speaker, text in ((ANA, "Lovely weather"), (PRIYA, "haha nice photo"), (TOM, "I'll book the venue")):
        team.say(speaker, text)
        team.follow(hours=1)
    assert sent_to_model(team) == ["I'll book the venue"]
    digest = team.digest().text
    assert "book the venue" in digest
    assert "Read 3 messages in 1 chat. To save tokens, the built-in extractor picked" in digest
    assert "passed over 2 messages" in digest


def test_an_estimate_knows_what_a_thrifty_model_would_be_spared(team):
    with_model(team, weekloop_model_thrifty=True)
    team.say(ANA, "Lovely weather")
    expected = estimate(team.app, "launch", DigestRequest("estimate", live=True))
    assert (expected.messages, expected.passed_over, expected.left_out, expected.usage.tokens) == (1, 1, 0, 0)


def test_a_chat_that_never_falls_silent_is_settled_in_parts(team):
    readings, first = watch_extractor(team), team.say(PRIYA, BUDGET)
    heard = team.heard[first.message]
    chatter = [replace(first, message=f"c{n}", text="nice", time=first.time + timedelta(seconds=n)) for n in range(250)]
    team.inbox.hear([replace(heard, event=event) for event in chatter])
    team.follow(minutes=5)
    assert (sum(map(len, readings)), 50 < len(readings[-1]) <= 100, list(waiting(team))) == (251, True, ["T-1"])
