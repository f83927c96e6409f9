"""Counts the asked person's reaction to a request as their "ok", which makes it likelier to be real work."""

from collections.abc import Iterator, Sequence

from agent.extractors.builtin.dialogue import DialogueTurn
from agent.extractors.builtin.known_work import WorkItem
from agent.extractors.builtin.moves import Effect
from agent.extractors.reactions import unnamed_acceptor
from domain.extraction import Week


def accept_by_reaction(turns: Sequence[DialogueTurn], week: Week) -> Iterator[WorkItem]:
    """Mark as accepted the new work whose owner reacted to its request, and yield it.

    This is for the week's end, so that a later refusal or handover wins.
    """
    events = week.events_by_key() if turns else {}
    for turn in turns:
        frame = turn.frame
        reactors = {week.roster.id_of(reaction.account) for reaction in frame.event.reactions} - {frame.speaker}
        for item in (item for item in turn.items if item.drafts and not item.accepted):
            if item.owner is None and not item.refusers:
                item.owner = week.roster.id_of(unnamed_acceptor(frame, events))
            if not reactors.isdisjoint(item.owners):
                item.accepted = True
                item.signs.add(Effect.ACCEPT)
                yield item
