"""Fills a digest's "Possibly" section, and checks that a suggestion still applies when a reviewer takes it in."""

from collections.abc import Sequence
from datetime import datetime
from itertools import count

from agent.reflection.suggestions import likeliest, still_applicable
from agent.reflection.twins import without_rejected
from domain.changes import Change
from domain.proposals import OLD_AFTER, Suggestion, projected
from pipelines.core.app import TeamTransaction
from pipelines.todos.pending import pending_changes
from storage import reviews, todos


def choose(tx: TeamTransaction, found: Sequence[Change], changes: Sequence[Change], as_of: datetime) -> list[Change]:
    """The suggestions to show beside these changes. Those that a decided digest left out are not offered again."""
    recent = [suggestion for suggestion in found if as_of - suggestion.after.last_heard < OLD_AFTER]
    if not recent:
        return []
    left_out = reviews.suggestions_left_out(tx.session, tx.team.name, tx.now - OLD_AFTER)
    return likeliest(without_rejected(applicable(tx, recent, changes), left_out))


def applicable(tx: TeamTransaction, suggestions: Sequence[Change], changes: Sequence[Change] = ()) -> list[Change]:
    """The suggestions that would still apply once all that waits, and these changes, were approved."""
    since = min(suggestion.after.raised for suggestion in suggestions)
    ledger = todos.open_or_heard_since(tx.session, tx.team.name, since)
    return still_applicable(suggestions, projected(ledger, (*pending_changes(tx), *changes)).values())


def numbered(chosen: Sequence[Change], shown: Sequence[Suggestion] = ()) -> tuple[Suggestion, ...]:
    """Number the suggestions. Those already `shown` keep their numbers, so that their buttons stay good."""
    known = {_source(suggestion.change): suggestion.number for suggestion in shown}
    unused = count(max(known.values(), default=0) + 1)
    return tuple(Suggestion(known.get(_source(change)) or next(unused), change) for change in chosen)


def _source(suggestion: Change) -> object:
    return suggestion.id or suggestion.after.title, suggestion.after.owner, suggestion.evidence
