"""What the lead's view and the recap share: todos grouped by owner, and the words on how each stands."""

from collections import defaultdict
from collections.abc import Iterable
from datetime import date

from domain.cards import Line, QuoteSource, Span
from domain.progress import Flag, Standing
from domain.todos import Evidence, Status
from pipelines.cards.view import View


def by_owner(view: View, standings: Iterable[Standing]) -> dict[str | None, list[Standing]]:
    """Group todos under each of their owners, the unowned first. The order is alphabetical, so nobody is ranked."""
    groups: dict[str | None, list[Standing]] = defaultdict(list)
    for standing in standings:
        for owner in standing.owners or (None,):
            groups[owner].append(standing)
    order = sorted(groups, key=lambda owner: (owner is not None, view.owner(owner).casefold()))
    return {owner: groups[owner] for owner in order}


def soonest_first(standing: Standing) -> tuple[bool, date, int]:
    return not standing.todo.urgent, standing.todo.due or date.max, standing.todo.number


def facts(view: View, standing: Standing, owner: str | None = None) -> list[str]:
    """How a todo stands, in a few phrases. Under one `owner`, they also say with whom it is shared."""
    todo, waiting, say = standing.todo, standing.waiting, view.say
    others = [other for other in standing.owners if other != owner] if owner and not todo.by_each else []
    shared = say("shared_with", names=view.names(others)) if others else None
    if standing.status is not Status.OPEN:
        return list(filter(None, [shared, view.waiting(waiting)]))
    flags, slip = standing.flags(view.today), standing.slip
    deadline = view.deadline(todo) if todo.due else None
    found = [
        say("urgent") if todo.urgent else None,
        say("overdue_since", deadline=deadline) if Flag.OVERDUE in flags else deadline,
        say("slipped_from", n=slip.times, day=view.day(slip.first)) if slip else None,
        _blocked(view, standing) if Flag.BLOCKED in flags else None,
        shared,
        view.waiting(waiting),
    ]
    return list(filter(None, found))


def _blocked(view: View, standing: Standing) -> str | None:
    if standing.todo.blocked or standing.waiting is None:
        return view.blocked(standing.todo)
    reported = standing.waiting.after  # the mark for a waiting change says that it is blocked
    return view.blocked(reported) if reported.blocker else None


def blocker_sources(standing: Standing) -> Line:
    """The sources of a block's reason, if the todo has one."""
    versions = (standing.todo, *([standing.waiting.after] if standing.waiting else []))
    return sources(cited for todo in versions if todo.blocker for cited in todo.evidence)


def sources(evidence: Iterable[Evidence]) -> Line:
    """Spans that show nothing. They let an erasure find a card that paraphrases these messages."""
    return tuple(Span("", source=source) for source in dict.fromkeys(QuoteSource(e.speaker, e.key) for e in evidence))
