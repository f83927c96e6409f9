"""A team's long-term memory: what is in it, what goes in and what is recalled."""

from collections.abc import Sequence
from dataclasses import replace

from agent.memory import gate
from agent.memory.recall import for_question
from domain.memories import Memory
from pipelines.core.app import Desk
from storage import memories


def remembered(desk: Desk) -> list[Memory]:
    """All that has not expired, oldest first."""
    return memories.alive(desk.session, desk.team.name, desk.now)


def recall(desk: Desk, query: str, limit: int) -> list[Memory]:
    """The entries that bear on these words. The caller shows one only where all of its `chats` may be heard."""
    return for_question(remembered(desk), query, limit)


def offer(desk: Desk, candidate: Memory) -> gate.Verdict:
    """Put an entry before the gate, and store it if it passes."""
    session, team = desk.session, desk.team.name
    verdict = gate.judge(_worded(desk, candidate), remembered(desk), desk.roster)
    if verdict.entry is None:
        return verdict
    memories.remove_expired(session, team, desk.now)
    memories.remove(session, team, filter(None, [verdict.rival]))
    return replace(verdict, entry=memories.save(session, team, verdict.entry))


def forget(desk: Desk, entries: Sequence[Memory], actor: str) -> None:
    memories.remove(desk.session, desk.team.name, entries)
    desk.audit(actor, "forgot")


def _worded(desk: Desk, memory: Memory) -> Memory:
    """A rule is kept in words that say what it does, so that a misreading is noticed."""
    if memory.rule is None:
        return memory
    name = desk.view.owner(memory.person)
    return replace(memory, text=desk.say(f"memory_{memory.rule}_{memory.layer}", subject=memory.subject, name=name))
