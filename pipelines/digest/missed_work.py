"""Suggests work that people ask after or report finished, although no todo covers it."""

from collections.abc import Sequence
from datetime import timedelta
from functools import partial

from agent.memory.rules import apply_rules
from agent.reflection.missed_work import missed_work
from domain.changes import Change
from domain.events import Event
from domain.extraction import Extraction
from domain.memories import Rule
from domain.people import Roster
from domain.proposals import OLD_AFTER
from domain.teams import Team
from pipelines.core.app import TeamTransaction
from pipelines.core.team_memory import remembered
from pipelines.todos.pending import pending_changes
from storage import proposals, reviews, todos
from storage.proposals import SetAside

MAX_MISSED = 2  # offers of missed work in one digest
KNOWN_FOR = timedelta(days=90)  # closed work that people may still ask after, and offers that were left out


def missed_in(tx: TeamTransaction, said: Sequence[Event], found: Extraction) -> tuple[Change, ...]:
    """Suggestions for work that a period's messages ask after or report finished, and that nothing has listed."""
    if not said:
        return ()
    said = [event for event in said if said[-1].time - event.time < OLD_AFTER]
    session, team = tx.session, tx.team.name
    offered = (suggestion.change for waiting in proposals.waiting(session, team) for suggestion in waiting.suggestions)
    changes = [*found.changes, *found.suggestions, *pending_changes(tx), *offered]
    changes += proposals.changes_set_aside(session, team, SetAside.REJECTED)
    changes += reviews.suggestions_left_out(session, team, tx.now - KNOWN_FOR)
    listed = [*todos.open_or_heard_since(session, team, said[0].time - KNOWN_FOR), *(c.after for c in changes)]
    missed = missed_work(said, listed, tx.roster, partial(work_in, tx.team, tx.roster))
    never_tracked = [memory for memory in remembered(tx) if memory.rule is Rule.SKIP]
    return tuple(apply_rules(missed, never_tracked, tx.roster)[:MAX_MISSED])


def work_in(team: Team, roster: Roster, event: Event) -> str:
    """The words of the one thing that a message asks for or promises. Empty if it has none, or several."""
    from agent.perception.classifier import Classifier

    try:
        mentions = Classifier(team, roster).frame(event).mentions
    except Exception:  # the reading has met the same fault, and reports the message
        return ""
    return mentions[0].action if len(mentions) == 1 and mentions[0].marks.isdisjoint(("unreal", "personal")) else ""
