"""The commands that add, delete and list entries of memory, and `forget me`, which starts a person's erasure.

Memory steers every later digest, so it is the approvers' to change. Anyone may give or withdraw their own nickname.
"""

from collections.abc import Sequence

from agent.language.names import Names
from agent.language.search_words import Query
from agent.memory.gate import MAX_TEXT, GateDecision, GateOutcome, same_subject
from agent.memory.statements import read_statement
from domain.cards import Block, Card
from domain.errors import DeclinedError
from domain.memories import Memory, Rule, memory_number
from pipelines.cards.memories import memory_block
from pipelines.cards.view import aside, heading, notice, paragraph, plain
from pipelines.commands.context import CommandContext
from pipelines.commands.replies import fit_blocks
from pipelines.core import team_memory
from pipelines.privacy import consent
from pipelines.todos.operations import require_on_team


def remember(context: CommandContext) -> list[Card]:
    tx = context.tx
    candidate, retracts = _read_entry(context)
    if retracts:
        return _forget_one(context, _saying_the_same(context, candidate))
    _require_may_change(context, candidate)
    require_on_team(tx, candidate.person)
    verdict = team_memory.try_store(tx, candidate)
    if verdict.entry is None:
        raise _refusal(context, candidate, verdict)
    tx.audit(context.actor, "taught")
    remarks = [tx.say(f"memory_effect_{candidate.rule or 'note'}")]
    if verdict.existing:
        remarks.append(tx.say("memory_replaces", entry=verdict.existing.label))
    # Said again, an entry keeps its first source, which may be a chat whose words cannot be shown here.
    shown = [memory_block(tx.view, verdict.entry)] if context.visibility.may_show(verdict.entry) else []
    return [Card((paragraph(tx.say(f"memory_{verdict.outcome}")), *shown, aside(*map(plain, remarks))))]


def forget(context: CommandContext) -> list[Card]:
    words, visible = context.command.words, _visible(context)
    if (number := memory_number(words)) is not None:
        return _forget_one(context, [memory for memory in visible if memory.id == number])
    query = Query.of(words)
    matching = [memory for memory in visible if query and query.matches(memory.text)]
    return _forget_one(context, _saying_the_same(context, _read_entry(context)[0]) or matching)


def forget_me(context: CommandContext) -> list[Card]:
    """Ask the sender to confirm the erasure of all their messages."""
    key = f"forget:{context.request.key}"
    consent.post_question(context.tx, key, context.request, context.actor, "forget_question", "forget_me", "forget_not")
    return []


def list_memories(context: CommandContext) -> list[Card]:
    say = context.tx.say
    if not (visible := sorted(_visible(context), key=lambda memory: (memory.layer.rank, -memory.id))):
        return [notice(say("memory_empty"))]
    return [_card(context, heading(say("memory_title", n=len(visible))), visible)]


def _read_entry(context: CommandContext) -> tuple[Memory, bool]:
    """Read the command's words as a memory entry. The flag is true when they take it back."""
    tx, request, words = context.tx, context.request, context.command.words
    said = read_statement(words, Names(tx.roster), tx.roster.get(context.actor))
    name = tx.view.actor(context.actor)
    if request.chat.direct:
        source = tx.say("memory_told_directly", name=name)
    else:
        source = tx.say("memory_told_by", name=name, chat=tx.view.chat(request.chat.id))
    memory = Memory(
        said.layer,
        words,
        source,
        tx.now,
        chats=(request.chat.id,),
        link=request.event.link,
        rule=said.rule,
        subject=said.subject,
        person=said.person,
        teacher=context.actor,
    )
    return memory, said.retracts


def _saying_the_same(context: CommandContext, said: Memory) -> list[Memory]:
    id_of = context.tx.roster.id_of
    return [known for known in _visible(context) if same_subject(known, said) and id_of(known.person) == said.person]


def _forget_one(context: CommandContext, matching: Sequence[Memory]) -> list[Card]:
    """Delete the one matching entry. Of several, ask which: loose words must not delete more than was meant."""
    tx = context.tx
    if not matching:
        raise tx.decline("memory_not_found")
    if len(matching) > 1:
        return [_card(context, paragraph(tx.say("memory_which", entry=matching[0].label)), matching)]
    _require_may_change(context, matching[0])
    team_memory.forget(tx, matching, context.actor)
    return [notice(f"{tx.say('memory_forgotten')}\n{matching[0].label} {matching[0].text}")]


def _require_may_change(context: CommandContext, memory: Memory) -> None:
    is_own_name = memory.rule is Rule.ALIAS and context.tx.roster.same(memory.person, context.actor)
    if not (is_own_name or context.tx.is_approver(context.actor)):
        raise context.tx.decline("memory_only_approvers")


def _refusal(context: CommandContext, candidate: Memory, verdict: GateDecision) -> DeclinedError:
    tx = context.tx
    if verdict.outcome is GateOutcome.TAKEN:
        bearer = Names(tx.roster).resolve(candidate.subject)
        return tx.decline("memory_taken", subject=candidate.subject, name=bearer.name if bearer else "?")
    return tx.decline(f"memory_{verdict.outcome}", n=MAX_TEXT, entry=verdict.existing.label if verdict.existing else "")


def _visible(context: CommandContext) -> list[Memory]:
    return list(filter(context.visibility.may_show, team_memory.remembered(context.tx)))


def _card(context: CommandContext, opening: Block, entries: Sequence[Memory]) -> Card:
    view = context.tx.view
    return Card(tuple(fit_blocks(view, [opening], (memory_block(view, memory) for memory in entries), len(entries))))
