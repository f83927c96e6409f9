"""The commands that link a todo to an issue, unlink it, or send it to the tracker.

A todo's owner or an approver may use them. Whatever would write to the tracker needs an approver.
"""

from dataclasses import replace

from domain.cards import Card
from domain.changes import Change
from domain.todos import Todo
from domain.trackers import TrackerSettings
from pipelines.cards.issues import example_values
from pipelines.commands.approval_requests import propose
from pipelines.commands.context import CommandContext
from pipelines.commands.editing import confirmation
from pipelines.core import outbox
from pipelines.todos import checks, issue_operations, issue_requests


def link(context: CommandContext) -> list[Card]:
    tx, (tracker, todos) = context.tx, _permitted(context)
    if len(todos) > 1 or not context.command.words:
        raise tx.decline("usage_link_issue", **example_values(tracker))
    [todo] = todos
    issue = issue_requests.read_free_issue(tx, tracker, context.command.words, todo.id)
    issue_requests.require_no_issue(tx, todo)
    if not tx.is_approver(context.actor):
        return _propose(context, tracker, todos, [Change(todo, replace(todo, issue=issue), corrected=True)])
    issue_operations.link(tx, tracker, todo, issue, context.actor, outbox.reply_key(context.request))
    return confirmation(context, "now_linking", context.approved_todos(), key=issue.key, tracker=tracker.title)


def unlink(context: CommandContext) -> list[Card]:
    tx, (tracker, todos) = context.tx, _permitted(context)
    for todo in todos:
        issue_requests.require_no_creation(tx, todo)
        issue_operations.unlink(tx, tracker, todo, context.actor)
    keys = tx.say("list_gap").join(todo.issue.key for todo in todos if todo.issue)
    message = "now_unlinked" if keys else "now_kept_out"
    return confirmation(context, message, context.approved_todos(), key=keys, tracker=tracker.title)


def send(context: CommandContext) -> list[Card]:
    tx, (tracker, todos) = context.tx, _permitted(context)
    for todo in todos:
        checks.require_open(tx, todo)
    changes = [issue_requests.with_new_issue(tx, Change(todo, todo, corrected=True)) for todo in todos]
    return _propose(context, tracker, todos, changes)


def _permitted(context: CommandContext) -> tuple[TrackerSettings, list[Todo]]:
    tx, todos = context.tx, context.approved_todos()
    if tx.team.tracker is None:  # the config has changed since the words were read
        raise tx.decline("foreign_button")
    for todo in todos:
        checks.require_permission(tx, todo, context.actor)
    return tx.team.tracker, todos


def _propose(context: CommandContext, tracker: TrackerSettings, todos: list[Todo], changes: list[Change]) -> list[Card]:
    if propose(context, changes):
        return []
    return confirmation(context, "issue_request_waits", todos, tracker=tracker.title)
