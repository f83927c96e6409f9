"""The commands that list open or overdue todos: one's own, someone's or everyone's."""

from domain.cards import Card
from domain.commands import Verb
from pipelines.cards.view import heading, notice
from pipelines.commands.context import CommandContext
from pipelines.commands.replies import todos_card


def list_todos(context: CommandContext) -> list[Card]:
    view, owner = context.tx.view, context.command.owner
    overdue = context.command.verb is Verb.OVERDUE
    listed = context.visibility.open_todos(owner, overdue=overdue)
    kind = "overdue" if overdue else "open"
    whose = "_of" if owner else ""
    if not listed.total:
        lines = [view.say(f"none_{kind}{whose}", name=view.owner(owner)), context.visibility.scope_note() or ""]
        return [notice("\n".join(lines))]
    title = view.say(f"list_{kind}{whose}", name=view.owner(owner), n=f"{listed.total:,}")
    return [todos_card(view, context.visibility, heading(title), listed.todos, listed.total)]
