"""Rolling summaries of topics. Where a model writes one it is scripted, which shows the checks and not its skill."""

import json
from datetime import date

from domain.extraction import Note, NoteKind
from domain.todos import Evidence
from pipelines.assistant.topic_writing import rewrite_summaries
from pipelines.core.jobs import Job
from pipelines.privacy import erasure, retention
from pipelines.privacy.person_export import export_person
from pipelines.todos.extractor_input import week_of
from tests.support.changes import new_todo
from tests.support.sample_team import ANA, DESIGN, REVIEW, TOM, WEI

LEEDS, YORK = "The venue will be in Leeds", "The venue moves to York"
WRITTEN = "The venue is now in York, not Leeds [S1, S3]. Tom Becker is to book the venue [T-1]."


def approve_week(team, speaker, decision, title, *model_replies, chat=None):
    """A digest with one decision and one todo of Tom's is approved."""
    note = Note(NoteKind.DECISION, decision, (Evidence.of(team.say(speaker, decision, chat=chat)),))
    todo = new_todo(team.say(TOM, f"I will: {title}", chat=chat), title, due=date(2026, 4, 3))
    team.press(team.digest(todo, notes=[note]), "Approve all", ANA, *model_replies)


def two_weeks(team, *model_replies):
    approve_week(team, ANA, LEEDS, "Book the venue")
    team.wait(days=7)
    approve_week(team, WEI, YORK, "Order badges", *model_replies)


def test_a_topic_gathers_the_decisions_and_todos_of_several_weeks(team):
    two_weeks(team)
    assert team.memories() == [
        f"On “venue”: {LEEDS} (decided Mon 9 Mar). T-1 Book the venue (Tom Becker, due Fri 3 Apr). "
        f"{YORK} (decided Mon 16 Mar)."
    ]
    event = team.say(TOM, "So is the venue in Leeds or York?")
    with team.transaction(write=False) as tx:
        assert [(note.text, note.confirmed.day) for note in week_of(tx, [event]).memories] == [(YORK, 16), (LEEDS, 9)]


def test_a_chinese_topic(team):
    team.configure(language="zh-Hans")
    note = Note(NoteKind.DECISION, "场地定在苏州", (Evidence.of(team.say(ANA, "场地定在苏州")),))
    team.approve(team.draft(new_todo(team.say(TOM, "我来付场地押金"), "付场地押金"), notes=[note]))
    [summary] = team.memories()
    assert summary.startswith("关于“场地”：场地定在苏州（")


def test_the_model_reads_the_summary_first_but_only_that_of_its_chat(team):
    approve_week(team, ANA, LEEDS, "Book the venue")
    approve_week(team, ANA, "The venue gets a secret mural", "Paint the venue", chat=DESIGN)
    team.ask(TOM, "done T-1")
    team.start_model()
    answer = team.ask(TOM, "why did we pick that venue?", "It was to be in Leeds [M-2].")
    [request] = team.model.requests
    assert "It was to be in Leeds" in answer.text
    assert "Book the venue (Tom Becker, done)" in request.text
    assert "mural" not in request.text
    team.ask(ANA, "why did we pick that venue?", "For its mural [M-4].", chat=REVIEW)
    assert all(words in team.model.requests[-1].text for words in ("mural", "Leeds"))


def test_the_model_writes_a_changed_summary_once(team):
    team.start_model()
    two_weeks(team, WRITTEN)
    written = "On “venue”: The venue is now in York, not Leeds. Tom Becker is to book the venue."
    assert team.memories() == [written]
    approve_week(team, ANA, "Lanyards will be blue", "Print the programme")
    assert written in team.memories()
    assert len(team.model.requests) == 1


def test_a_paragraph_that_its_sources_do_not_bear_out_is_not_kept(team):
    team.start_model()
    two_weeks(team, "The venue in York holds 300 [S3].", "The venue booking is done [T-1].")
    rewrite_summaries(team.app, team.config.name)
    assert f"{YORK} (decided" in team.memories()[0]
    assert len(team.model.requests) == 2


def test_no_summary_is_written_past_the_budget(team):
    team.start_model(weekloop_answer_budget=0)
    two_weeks(team)
    assert not team.model.requests


def test_export_and_erasure_reach_a_persons_notes_and_what_the_model_made_of_them(team):
    team.start_model()
    two_weeks(team, WRITTEN)
    listing = team.ask(ANA, "what do you remember?")
    with team.transaction(write=False) as tx:
        exported = json.dumps(export_person(team.app, tx.roster.get(WEI))["teams"]["launch"], default=str)
    assert (f'"topic": "venue", "text": "{YORK}"' in exported, "Leeds" in exported) == (True, False)
    with team.jobs.held(Job.WRITE_TOPICS):
        erasure.erase_from_teams(team.app, [WEI], WEI)
    team.run_jobs()
    [summary] = team.memories()
    assert ("Leeds" in summary, "York" in summary, "York" in listing.text) == (True, False, False)


def test_retention_takes_old_notes_out_of_a_topic_that_goes_on(team):
    team.configure(retention_days=10)
    two_weeks(team)
    team.wait(days=5)
    retention.apply(team.app)
    [summary] = team.memories()
    assert ("Leeds" in summary, "York" in summary) == (False, True)
