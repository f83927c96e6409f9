"""Counts the asked person's reaction to a request as their "ok", which makes it likelier to be real work."""

from collections.abc import Iterable, Iterator

from agent.extractors.builtin.dialogue import DialogueTurn
from agent.extractors.builtin.known_work import WorkItem
from agent.extractors.builtin.moves import Effect
from domain.people import Roster


def accept_by_reaction(turns: Iterable[DialogueTurn], roster: Roster) -> Iterator[WorkItem]:
    """Mark as accepted the new work whose owner reacted to its request, and yield it.

    This is for the week's end, so that a later refusal or handover wins.
    """
    for turn in turns:
        reactors = {roster.id_of(reaction.account) for reaction in turn.frame.event.reactions} - {turn.frame.speaker}
        for item in turn.items:
            if item.drafts and item.owner in reactors and not item.accepted:
                item.accepted = True
                item.signs.add(Effect.ACCEPT)
                yield item
