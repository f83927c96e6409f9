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
        lines = [view.say(f"none_{kind}{whose}", name=view.owner(owner)), *_scope_note(context)]
        return [notice("\n".join(lines))]
    title = view.say(f"list_{kind}{whose}", name=view.owner(owner), n=f"{listed.total:,}")
    return [todos_card(view, context.visibility, heading(title), listed.todos, listed.total)]


def _scope_note(context: CommandContext) -> list[str]:
    """A note on which todos can be seen from here. It is shown even when none is hidden, so it reveals nothing."""
    if context.visibility.sees_all:
        return []
    return [context.tx.say("only_your_own" if context.request.chat.direct else "only_this_chat")]
