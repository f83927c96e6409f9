"""Lays out what the approvers are asked about issues that have not been created, or may not have been."""

from collections.abc import Sequence

from domain.actions import Action
from domain.cards import Block, Card
from domain.excerpts import shortened
from domain.todos import Todo
from domain.trackers import TrackerSettings
from pipelines.cards.view import View, notice, plain, todo_title

MAX_LISTED = 600  # characters of ids


def uncertain_issue_card(view: View, tracker: TrackerSettings, todo: Todo, delivery: int) -> Card:
    question = view.say("issue_uncertain", tracker=tracker.title, project=tracker.project)
    verbs = ("issue_is_there", "issue_create", "issue_leave_out")
    buttons = tuple(view.button(Action(verb, delivery, todo=todo.number)) for verb in verbs)
    return Card((Block((todo_title(todo), plain(question)), buttons),))


def public_project_card(view: View, tracker: TrackerSettings, held: Sequence[str], delivery: int) -> Card:
    listed = shortened(view.say("list_gap").join(held), MAX_LISTED)
    question = view.say("public_question", project=tracker.project, todos=listed)
    return notice(question, *(view.button(Action(verb, delivery)) for verb in ("public_send", "public_leave_out")))
