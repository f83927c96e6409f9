"""Reads, searches, adds and deletes the entries of a team's long-term memory."""

from collections.abc import Callable, Sequence
from dataclasses import replace

from agent.memory import gate
from agent.memory.recall import for_question
from domain.memories import Memory, Settlement
from pipelines.core.app import TeamTransaction
from storage import clock_record, memories


def remembered(tx: TeamTransaction) -> list[Memory]:
    """All entries that have not expired, oldest first."""
    return memories.unexpired(tx.session, tx.team.name, tx.now)


def recall(tx: TeamTransaction, query: str, limit: int) -> list[Memory]:
    """The entries that bear on these words. The caller has to check that each may be shown to the asker."""
    return for_question(remembered(tx), query, limit)


def try_store(
    tx: TeamTransaction, candidate: Memory, may_show: Callable[[Memory], bool] = lambda _: True
) -> gate.GateDecision:
    """Store an entry if the memory's gate admits it, and return the gate's decision."""
    session, team = tx.session, tx.team.name
    verdict = gate.decide(_with_rule_text(tx, candidate), remembered(tx), tx.roster, may_show)
    if verdict.entry is None:
        return verdict
    if clock_record.believe(session, tx.now):
        memories.remove_expired(session, team, tx.now)
    if verdict.existing and not verdict.entry.contests:
        memories.remove(session, team, [verdict.existing])
    return replace(verdict, entry=memories.save(session, team, verdict.entry))


def settle(tx: TeamTransaction, waiting: Memory, choice: Settlement) -> Memory | None:
    """Carry out the choice between an entry and the one that it contests. Returns the entry, if it is now in use."""
    session, team = tx.session, tx.team.name
    if choice is Settlement.KEEP_OLD:
        memories.remove(session, team, [waiting])
        return None
    # The same may have been said twice, and settled already.
    gone = (
        m
        for m in remembered(tx)
        if gate.same_subject(m, waiting) or (m.id, choice) == (waiting.contests, Settlement.REPLACE)
    )
    memories.remove(session, team, gone)
    return memories.save(session, team, replace(waiting, contests=None, confirmed=tx.now))


def forget(tx: TeamTransaction, entries: Sequence[Memory], actor: str) -> None:
    memories.remove(tx.session, tx.team.name, entries)
    tx.audit(actor, "forgot")


def _with_rule_text(tx: TeamTransaction, memory: Memory) -> Memory:
    """Give a rule a text that says what it does, so that people notice when it was misread."""
    if memory.rule is None:
        return memory
    name = tx.view.owner(memory.person)
    return replace(memory, text=tx.say(f"memory_{memory.rule}_{memory.layer}", subject=memory.subject, name=name))
