"""Reads, searches, adds and deletes the entries of a team's long-term memory."""

from collections.abc import Sequence
from dataclasses import replace

from agent.memory import gate
from agent.memory.recall import for_question
from domain.memories import Memory
from pipelines.core.app import TeamTransaction
from storage import memories


def remembered(tx: TeamTransaction) -> list[Memory]:
    """All entries that have not expired, oldest first."""
    return memories.unexpired(tx.session, tx.team.name, tx.now)


def recall(tx: TeamTransaction, query: str, limit: int) -> list[Memory]:
    """The entries that bear on these words. The caller has to check that each may be shown to the asker."""
    return for_question(remembered(tx), query, limit)


def try_store(tx: TeamTransaction, candidate: Memory) -> gate.GateDecision:
    """Store an entry if the memory's gate admits it, and return the gate's decision."""
    session, team = tx.session, tx.team.name
    verdict = gate.decide(_with_rule_text(tx, candidate), remembered(tx), tx.roster)
    if verdict.entry is None:
        return verdict
    memories.remove_expired(session, team, tx.now)
    memories.remove(session, team, filter(None, [verdict.existing]))
    return replace(verdict, entry=memories.save(session, team, verdict.entry))


def forget(tx: TeamTransaction, entries: Sequence[Memory], actor: str) -> None:
    memories.remove(tx.session, tx.team.name, entries)
    tx.audit(actor, "forgot")


def _with_rule_text(tx: TeamTransaction, memory: Memory) -> Memory:
    """Give a rule a text that says what it does, so that people notice when it was misread."""
    if memory.rule is None:
        return memory
    name = tx.view.owner(memory.person)
    return replace(memory, text=tx.say(f"memory_{memory.rule}_{memory.layer}", subject=memory.subject, name=name))
