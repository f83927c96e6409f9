"""Holds changing, editing, JSON, CSV and erasure to TODO_FIELDS. A new field needs a value in ONE and in OTHER."""

from dataclasses import fields, replace
from datetime import UTC, date, datetime, time
from types import SimpleNamespace

import pytest

from bot.output.formats.ledger_json import todo_json
from bot.output.formats.spreadsheet import as_csv
from config.catalogue import Catalogue
from domain.actions import Action
from domain.changes import Change
from domain.people import Person, Roster
from domain.recurrence import Recurrence
from domain.teams import Team
from domain.todos import CHANGEABLE, EDITABLE, QUOTING, RETELLING, TODO_FIELDS, Evidence, IssueRef, Status, Todo
from pipelines.cards.forms import todo_form
from pipelines.cards.view import View
from pipelines.privacy.redaction import Redaction
from pipelines.todos.field_input import apply_fields
from storage.todos import TodoSummary

NOW = datetime(2026, 3, 9, 12, tzinfo=UTC)
ROSTER = Roster([Person(("slack:U1",), "Ana Ruiz"), Person(("slack:U2",), "Bo Chen")])
VIEW = View(Team("launch"), ROSTER, {}, Catalogue("en"), NOW)
ONE = Todo("Send the budget", "slack:C1", NOW, "T-1", "slack:U1", date(2026, 3, 12))
OTHER = {
    "id": "T-2",
    "title": "Book the venue",
    "owner": "slack:U2",
    "co_owners": ("slack:U2",),
    "by_each": True,
    "done_by": ("slack:U1",),
    "due": date(2026, 3, 20),
    "status": Status.DONE,
    "chat": "slack:C2",
    "evidence": (Evidence("slack:C1", "1", "words of Bo's", NOW, "slack:U2"),),
    "raised": datetime(2026, 2, 2, tzinfo=UTC),
    "accepted": True,
    "blocked": True,
    "blocker": "what Bo waits for",
    "sent_to": ("slack:C3",),
    "carried": 2,
    "due_time": time(15),
    "repeats": Recurrence("WEEKLY", weekdays=(0,)),
    "urgent": True,
    "requester": "slack:U2",
    "links": ("https://example.com/plan",),
    "note": "what Bo added",
    "successor": "T-3",
    "continues": "T-4",
    "issue": IssueRef("ENG-431", "https://linear.example/issue/ENG-431", "In Review"),
    "to_tracker": True,
}
EXPORTED = [field.name for field in TODO_FIELDS if field.exported]


def with_other(name):
    return replace(ONE, **{name: OTHER[name]})


def test_every_field_is_described_once():
    assert sorted(field.name for field in TODO_FIELDS) == sorted(field.name for field in fields(Todo)) == sorted(OTHER)


@pytest.mark.parametrize("name", CHANGEABLE)
def test_a_change_carries_a_changeable_field_into_the_ledger(name):
    one = replace(ONE, by_each=name == "done_by")  # only a group ticks
    assert getattr(Change(one, replace(one, **{name: OTHER[name]})).applied_to(one), name) == OTHER[name]


def test_the_edit_form_has_exactly_the_editable_fields():
    assert [field.name for field in todo_form(VIEW, Action("edit"), ONE, []).fields] == list(EDITABLE)
    assert set(EDITABLE) <= set(CHANGEABLE)


@pytest.mark.parametrize("name", EDITABLE)
def test_what_the_form_shows_of_an_editable_field_reads_back(name):
    [typed] = [f.value for f in todo_form(VIEW, Action("edit"), with_other(name), []).fields if f.name == name]
    tx = SimpleNamespace(roster=ROSTER, team=VIEW.team, now=NOW, view=VIEW)
    assert getattr(apply_fields(tx, ONE, {name: typed}, "slack:U1"), name) == OTHER[name]


@pytest.mark.parametrize("name", EXPORTED)
def test_an_exported_field_shows_in_json_and_csv(name):
    assert todo_json(with_other(name), ROSTER) != todo_json(ONE, ROSTER)
    assert as_csv(VIEW, [with_other(name)]) != as_csv(VIEW, [ONE])


def test_erasure_reaches_every_field_that_holds_evidence():
    assert [field.name for field in fields(Todo) if "Evidence" in str(field.type)] == list(QUOTING)
    full = replace(ONE, **OTHER)
    assert "words of Bo's" in repr(full)
    assert "words of Bo's" not in repr(Redaction({"slack:U2"}, (), ()).todo(full))


@pytest.mark.parametrize("name", RETELLING)
def test_text_from_a_cited_message_is_erased_with_it_and_stays_out_of_the_history(name):
    full = replace(ONE, **OTHER)
    assert getattr(Redaction({"slack:U1"}, (), ()).todo(full), name) == OTHER[name]
    assert not getattr(Redaction({"slack:U2"}, (), ()).todo(full), name)
    assert name not in Change(ONE, full).differences


def test_a_summary_reads_only_fields_that_a_todo_has():
    assert {(f.name, f.type) for f in fields(TodoSummary)} <= {(f.name, f.type) for f in fields(Todo)}
