"""Decides which suggestions, the candidates too weak to be changes, still apply, and which of them are shown."""

from collections.abc import Collection, Iterable, Sequence
from dataclasses import replace

from agent.reflection.twins import ListedWork
from domain.changes import Change
from domain.todos import Todo

MAX_SUGGESTIONS = 5
PLACES_FOR_CLOSURES = 3  # weak new todos are far commoner, and would otherwise take every place


def still_applicable(suggestions: Iterable[Change], todos: Collection[Todo]) -> list[Change]:
    """The suggestions that `todos` have not overtaken, each now based on its todo as it stands there.

    Of several about the same work, the first stays. Todos that have no id yet may be among `todos`.
    """
    listed, suggested = ListedWork(todos), ListedWork(())
    targets: set[Todo] = set()
    kept = []
    for suggestion in suggestions:
        if suggestion.before is None:
            if not (listed.holds(suggestion.after) or suggested.holds(suggestion.after)):
                suggested.add(suggestion.after)
                kept.append(suggestion)
        elif (todo := listed.version_of(suggestion.before)) and todo not in targets:
            rebased = replace(suggestion, before=todo, after=suggestion.applied_to(todo))
            if rebased.altered and rebased.evidence and not _is_overtaken(suggestion, todo):
                targets.add(todo)
                kept.append(rebased)
    return kept


def likeliest(suggestions: Sequence[Change]) -> list[Change]:
    """The few to show, the likeliest first. New work that is already finished comes last, since nobody waits for it."""
    ranked = sorted(suggestions, key=lambda change: (not (change.before or change.after.is_open), -change.confidence))
    closures = [change for change in ranked if change.before and not change.after.is_open][:PLACES_FOR_CLOSURES]
    others = [change for change in ranked if change not in closures][: MAX_SUGGESTIONS - len(closures)]
    return sorted((*closures, *others), key=ranked.index)


def _is_overtaken(suggestion: Change, todo: Todo) -> bool:
    """Whether the todo has been closed, changed otherwise or spoken of again since the suggestion's messages."""
    unseen = (cited for cited in todo.evidence if cited not in suggestion.after.evidence)
    closed_since = suggestion.before is not None and suggestion.before.is_open and not todo.is_open
    return closed_since or suggestion.conflicts_with(todo) or any(c.time > suggestion.after.last_heard for c in unseen)
