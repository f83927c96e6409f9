"""Words for todos that have several owners."""

from collections.abc import Iterator, Sequence

from domain.cards import Line, Span
from domain.changes import Change
from domain.todos import Todo
from pipelines.cards.view import View, interleaved


def owner_change(view: View, change: Change) -> str:
    """The owners, as in "Ana → Bo" if the change hands the todo over."""
    former = f"{view.owners(change.before)} → " if change.before and change.reassigns else ""
    return former + view.owners(change.after)


def progress(view: View, todo: Todo) -> str | None:
    """How many of a group have ticked, and who has not. None until one has, and once the todo is closed."""
    if not (todo.done_by and todo.is_open):
        return None
    done, names = len(view.roster.names_of(todo.done_by)), view.names(todo.waiting_for)
    return view.say("owners_progress", done=done, total=len(view.roster.names_of(todo.owners)), names=names)


def new_ticks(view: View, change: Change) -> str | None:
    ticked = [owner for owner in change.after.done_by if change.before and owner not in change.before.done_by]
    return view.say("owners_ticked", names=view.names(ticked)) if ticked else None


def sharing(view: View, todo: Todo, addressed: Sequence[str]) -> str | None:
    """What the owners whom a message addresses need to know of the rest."""
    if todo.by_each:
        return progress(view, todo) or view.say("owners_tick_your_own")
    others = [owner for owner in todo.owners if not view.roster.among(owner, addressed)]
    return view.say("owners_with", names=view.names(others)) if others else None


def address(view: View, owners: Sequence[str], pinged: Sequence[str]) -> Line:
    """The owners' names at the head of their todos."""
    names = (view.ping(owner) if owner in pinged else Span(view.owner(owner), "bold") for owner in owners)
    return interleaved(names, view.say("owners_separator"))


def co_owners_as_text(view: View, todo: Todo) -> str:
    """Every name in full, to be edited."""
    return view.say("owners_separator").join(view.roster.name_of(owner) or owner for owner in todo.co_owners)


def tick_history(view: View, old: str | None, new: str | None) -> Iterator[str]:
    """Who ticked and who took a tick back, from the history's two values of `done_by`."""
    before, after = (value.split("\t") if value else [] for value in (old, new))
    for key, one, other in (("owners_ticked", after, before), ("owners_unticked", before, after)):
        if people := [person for person in one if person not in other]:
            yield view.say(key, names=view.names(people))
