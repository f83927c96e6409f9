"""The forms that the buttons Edit, Add, Merge and Later open."""

from collections.abc import Iterable
from dataclasses import replace
from datetime import date, timedelta

from rapidfuzz import fuzz

from domain.actions import Action
from domain.cards import MAX_CHOICES, Choice, Field, Form
from domain.excerpts import shortened
from domain.people import UNMATCHED
from domain.todos import Todo
from pipelines.cards.details import how_often
from pipelines.cards.owners import co_owners_as_text
from pipelines.cards.view import View

MERGE_CHOICES = 30


def todo_form(view: View, action: Action, todo: Todo | None, likely_owners: Iterable[str | None]) -> Form:
    """The form for editing a todo, or for adding one when `todo` is None."""
    shown = todo or Todo("", "", view.now)
    owner = view.roster.id_of(shown.owner)
    choices = people_choices(view, [owner, *likely_owners])
    if owner and owner.startswith(UNMATCHED):  # or a change of date would cost the todo its owner
        choices = (Choice(view.owner(owner), owner), *choices)[:MAX_CHOICES]
    fields = (
        Field("title", view.say("field_title"), value=shown.title, required=True),
        Field("owner", view.say("field_owner"), "choice", owner or "", choices),
        _due_field(view, shown.due, required=False),
        *_sharing_fields(view, shown),
        *([Field("blocker", view.say("field_blocker"), value=todo.blocker, is_detail=True)] if todo else []),
        *detail_fields(view, shown, choices),
    )
    return _form(view, view.say("form_edit", todo=todo.id) if todo else view.say("button_add"), action, *fields)


def merge_form(view: View, action: Action, twin: Todo, others: Iterable[Todo]) -> Form:
    alike = sorted(others, key=lambda todo: -fuzz.token_set_ratio(todo.title.casefold(), twin.title.casefold()))
    choices = tuple(Choice(shortened(f"{todo.id} {todo.title}", 60), todo.id) for todo in alike[:MERGE_CHOICES])
    field = Field("into", view.say("field_into"), "choice", choices=choices, required=True)
    return _form(view, view.say("form_merge", todo=twin.id), action, field)


def later_form(view: View, action: Action, todo: Todo) -> Form:
    return _form(view, view.say("form_later", todo=todo.id), action, _due_field(view, todo.due, required=True))


def _form(view: View, title: str, action: Action, *fields: Field) -> Form:
    bare = Action(action.verb, action.subject, action.revision, action.todo)
    return Form(title, bare, fields, view.say("form_save"), view.say("form_cancel"))


def _due_field(view: View, due: date | None, *, required: bool) -> Field:
    start = max(view.today, due or view.today)
    choices = day_choices(view, days_from(start, (1, 2, 7 - start.weekday(), 7)))
    return Field("due", view.say("field_due"), "date", due.isoformat() if due else "", choices, required)


def _sharing_fields(view: View, todo: Todo) -> tuple[Field, Field]:
    return (
        Field("co_owners", view.say("field_co_owners"), value=co_owners_as_text(view, todo), is_detail=True),
        _yes_no_field(view, "by_each", todo.by_each),
    )


def _yes_no_field(view: View, name: str, is_set: bool) -> Field:
    answers = (Choice(view.say("answer_yes"), "yes"), Choice(view.say("answer_no"), "no"))
    return Field(name, view.say(f"field_{name}"), "choice", "yes" if is_set else "", answers, is_detail=True)


def detail_fields(view: View, todo: Todo, people: tuple[Choice, ...] = ()) -> list[Field]:
    say, requester = view.say, view.roster.id_of(todo.requester) or ""
    if requester and all(choice.value != requester for choice in people):  # or saving the form would clear it
        people = (Choice(view.owner(requester), requester), *people)[:MAX_CHOICES]
    fields = (
        Field("due_time", say("field_due_time"), value=f"{todo.due_time:%H:%M}" if todo.due_time else ""),
        Field("repeats", say("field_repeats"), value=how_often(view, todo.repeats) if todo.repeats else ""),
        _yes_no_field(view, "urgent", todo.urgent),
        Field("requester", say("field_requester"), "choice", requester, people),
        Field("links", say("field_links"), value=" ".join(todo.links)),
        Field("note", say("field_note"), value=todo.note),
    )
    return [replace(field, is_detail=True) for field in fields]


def days_from(start: date, offsets: Iterable[int]) -> list[date]:
    """The days at these distances from `start`. People type 9999-12-31 for "never", and no day follows it."""
    earliest, latest = (date.min - start).days, (date.max - start).days
    return [start + timedelta(offset) for offset in offsets if earliest <= offset <= latest]


def day_choices(view: View, days: Iterable[date]) -> tuple[Choice, ...]:
    return tuple(Choice(view.day(day), day.isoformat()) for day in sorted(set(days)))


def people_choices(view: View, first: Iterable[str | None]) -> tuple[Choice, ...]:
    """The choices of an owner. A menu holds a hundred people at most, so those in `first` come first."""
    ranked = [*filter(None, map(view.roster.get, first)), *sorted(view.roster, key=lambda person: person.name)]
    present = list(dict.fromkeys(person.id for person in ranked if not person.left))
    return tuple(Choice(view.owner(person), person) for person in present[:MAX_CHOICES])
