"""The commands that add, delete and list entries of memory.

Memory steers every later digest, so it is the approvers' to change. Anyone may give or withdraw their own nickname,
and say how they like to be answered.
"""

from collections.abc import Sequence

from agent.language.names import Names
from agent.language.search_words import Query
from agent.memory.gate import MAX_TEXT, GateDecision, GateOutcome, same_subject
from agent.memory.preferences import is_about_answers, speaks_for_oneself
from agent.memory.statements import read_statement
from domain.actions import Action
from domain.cards import Block, Card
from domain.errors import DeclinedError
from domain.memories import Memory, Rule, Settlement, memory_label, memory_number
from pipelines.cards.memories import memory_block
from pipelines.cards.view import aside, heading, notice, paragraph, plain
from pipelines.commands.context import CommandContext
from pipelines.commands.replies import fit_blocks
from pipelines.core import team_memory
from pipelines.core.app import TERMINAL, TeamTransaction
from pipelines.todos.checks import require_on_team
from storage import memories


def remember(context: CommandContext) -> list[Card]:
    tx = context.tx
    candidate, retracts = _read_entry(context)
    if retracts:
        return _forget_one(context, _saying_the_same(context, candidate))
    _require_may_change(tx, context.actor, candidate)
    require_on_team(tx, candidate.person)
    verdict = team_memory.try_store(tx, candidate, context.visibility.may_show)
    if verdict.entry is None:
        raise _refusal(context, candidate, verdict)
    entry, old = verdict.entry, verdict.existing
    if old and entry.contests:
        return [_contest(context, entry, old, is_sure=verdict.outcome is GateOutcome.DISPUTED)]
    tx.audit(context.actor, "taught")
    remarks = [_effect(tx, entry), *([tx.say("memory_replaces", entry=_named(context, old))] if old else [])]
    # Said again, an entry keeps its first source, which may be a chat whose words cannot be shown here.
    shown = [memory_block(tx.view, entry)] if context.visibility.may_show(entry) else []
    return [Card((paragraph(tx.say(f"memory_{verdict.outcome}")), *shown, aside(*map(plain, remarks))))]


def settle(tx: TeamTransaction, number: int, choice: Settlement, actor: str) -> Card:
    """Take the answer to the question about a contradiction, and return what its card is to show from now on."""
    if (waiting := memories.unsettled(tx.session, tx.team.name, tx.now, number)) is None:
        raise tx.decline("already_settled")
    _require_may_change(tx, actor, waiting)
    old = memory_label(waiting.contests or 0)
    if (entry := team_memory.settle(tx, waiting, choice)) is None:
        return notice(tx.say("memory_kept_old", entry=old))
    tx.audit(actor, "taught")
    remark = tx.say("memory_replaces" if choice is Settlement.REPLACE else "memory_kept_too", entry=old)
    return Card((paragraph(tx.say("memory_admitted")), memory_block(tx.view, entry), aside(plain(remark))))


def forget(context: CommandContext) -> list[Card]:
    words, visible = context.command.words, _visible(context)
    if (number := memory_number(words)) is not None:
        return _forget_one(context, [memory for memory in visible if memory.id == number])
    query = Query.of(words)
    matching = [memory for memory in visible if query and query.matches(memory.text)]
    # A topic's paragraph has many words, so it is meant only when nothing else has them.
    matching = [memory for memory in matching if not (memory.points and memory.subject)] or matching
    return _forget_one(context, _saying_the_same(context, _read_entry(context)[0]) or matching)


def list_memories(context: CommandContext) -> list[Card]:
    say = context.tx.say
    if not (visible := sorted(_visible(context), key=lambda memory: (memory.layer.rank, -memory.id))):
        return [notice(say("memory_empty"))]
    return [_card(context, heading(say("memory_title", n=len(visible))), visible)]


def _contest(context: CommandContext, new: Memory, old: Memory, *, is_sure: bool) -> Card:
    """Ask which of two entries holds. The terminal has no buttons: there a sure one replaces, and else both stay."""
    tx = context.tx
    if context.actor == TERMINAL:
        return settle(tx, new.id, Settlement.REPLACE if is_sure else Settlement.KEEP_BOTH, TERMINAL)
    choices = (choice for choice in Settlement if not (is_sure and choice is Settlement.KEEP_BOTH))
    buttons = tuple(tx.view.button(Action(choice.value, new.id)) for choice in choices)
    question = paragraph(tx.say("memory_disputed" if is_sure else "memory_unclear", entry=old.label))
    shown = [memory_block(tx.view, old)] if context.visibility.may_show(old) else []
    offered = Block((plain(tx.say("memory_new", text=new.text)),), buttons, tag=new.label)
    return Card((question, *shown, offered))


def _effect(tx: TeamTransaction, entry: Memory) -> str:
    if entry.rule or not is_about_answers(entry.text):
        return tx.say(f"memory_effect_{entry.rule or 'note'}")
    return tx.say("memory_effect_own_answers" if entry.is_personal else "memory_effect_answers")


def _named(context: CommandContext, memory: Memory) -> str:
    """An entry's id, with its words where they may be shown."""
    may_show = context.visibility.may_show(memory)
    return context.tx.say("memory_named", entry=memory.label, text=memory.text) if may_show else memory.label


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
        person=context.actor if _is_own_preference(context) else said.person,
        teacher=context.actor,
    )
    return memory, said.retracts


def _is_own_preference(context: CommandContext) -> bool:
    """Whether the words say how to answer their speaker alone. Only an approver in a group speaks for the team."""
    words = context.command.words
    is_alone = speaks_for_oneself(words) or context.request.chat.direct or not context.tx.is_approver(context.actor)
    return is_about_answers(words) and is_alone and context.actor != TERMINAL


def _saying_the_same(context: CommandContext, said: Memory) -> list[Memory]:
    id_of = context.tx.roster.id_of
    return [
        known for known in _visible(context) if same_subject(known, said) and id_of(known.person) == id_of(said.person)
    ]


def _forget_one(context: CommandContext, matching: Sequence[Memory]) -> list[Card]:
    """Delete the one matching entry. Of several, ask which: loose words must not delete more than was meant."""
    tx = context.tx
    if not matching:
        raise tx.decline("memory_not_found")
    if len(matching) > 1:
        return [_card(context, paragraph(tx.say("memory_which", entry=matching[0].label)), matching)]
    _require_may_change(tx, context.actor, matching[0])
    team_memory.forget(tx, matching, context.actor)
    return [notice(f"{tx.say('memory_forgotten')}\n{matching[0].label} {matching[0].text}")]


def _require_may_change(tx: TeamTransaction, actor: str, memory: Memory) -> None:
    is_own = (memory.rule is Rule.ALIAS or memory.is_personal) and tx.roster.same(memory.person, actor)
    if not (is_own or tx.is_approver(actor)):
        raise tx.decline("memory_only_approvers")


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
