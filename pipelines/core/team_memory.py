"""A team's long-term memory: what is in it, what goes in and what is recalled."""

from collections.abc import Sequence
from dataclasses import replace

from agent.memory import gate
from agent.memory.recall import for_question
from domain.memories import Memory
from pipelines.core.app import TeamTransaction
from storage import memories


def remembered(tx: TeamTransaction) -> list[Memory]:
    """All that has not expired, oldest first."""
    return memories.unexpired(tx.session, tx.team.name, tx.now)


def recall(tx: TeamTransaction, query: str, limit: int) -> list[Memory]:
    """The entries that bear on these words. The caller shows one only where all of its `chats` may be heard."""
    return for_question(remembered(tx), query, limit)


def try_store(tx: TeamTransaction, candidate: Memory) -> gate.GateDecision:
    """Put an entry before the gate, and store it if it passes."""
    session, team = tx.session, tx.team.name
    verdict = gate.decide(_worded(tx, candidate), remembered(tx), tx.roster)
    if verdict.entry is None:
        return verdict
    memories.remove_expired(session, team, tx.now)
    memories.remove(session, team, filter(None, [verdict.existing]))
    return replace(verdict, entry=memories.save(session, team, verdict.entry))


def forget(tx: TeamTransaction, entries: Sequence[Memory], actor: str) -> None:
    memories.remove(tx.session, tx.team.name, entries)
    tx.audit(actor, "forgot")


def _worded(tx: TeamTransaction, memory: Memory) -> Memory:
    """A rule is kept in words that say what it does, so that a misreading is noticed."""
    if memory.rule is None:
        return memory
    name = tx.view.owner(memory.person)
    return replace(memory, text=tx.say(f"memory_{memory.rule}_{memory.layer}", subject=memory.subject, name=name))
