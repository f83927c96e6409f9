"""My todos, someone's, everyone's, and the overdue ones."""

from domain.cards import Card
from domain.commands import Verb
from pipelines.cards.view import notice
from pipelines.commands.context import Asked
from pipelines.commands.replies import heading, todos_card


def list_todos(asked: Asked) -> list[Card]:
    view, owner = asked.desk.view, asked.command.owner
    overdue = asked.command.verb is Verb.OVERDUE
    listed = asked.sight.open_todos(owner, overdue=overdue)
    kind = "overdue" if overdue else "open"
    whose = "_of" if owner else ""
    if not listed.total:
        lines = [view.say(f"none_{kind}{whose}", name=view.owner(owner)), *_reach(asked)]
        return [notice("\n".join(lines))]
    title = view.say(f"list_{kind}{whose}", name=view.owner(owner), n=f"{listed.total:,}")
    return [todos_card(view, asked.sight, heading(title), listed.todos, listed.total)]


def _reach(asked: Asked) -> list[str]:
    """Said whether or not anything is hidden, so it gives nothing away."""
    if asked.sight.sees_all:
        return []
    return [asked.desk.say("only_your_own" if asked.request.chat.direct else "only_this_chat")]
