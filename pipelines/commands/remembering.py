"""Remember, forget, and "what do you remember?".

Memory steers every later digest, so it is the approvers' to change. Anyone may give or withdraw their own nickname.
"""

from collections.abc import Sequence

from agent.language.names import Names
from agent.language.search_words import Query
from agent.memory.gate import MAX_TEXT, Ruling, Verdict, same_matter
from agent.memory.statements import read_statement
from domain.cards import Block, Card
from domain.errors import DeclinedError
from domain.memories import Memory, Rule, memory_number
from pipelines.cards.memories import memory_block
from pipelines.cards.view import notice, plain
from pipelines.commands.context import Asked
from pipelines.commands.replies import aside, fitting, heading
from pipelines.core import team_memory


def remember(asked: Asked) -> list[Card]:
    desk = asked.desk
    candidate, retracts = _stated(asked)
    if retracts:
        return _forgotten(asked, _saying_the_same(asked, candidate))
    _require_say(asked, candidate)
    if (person := desk.roster.get(candidate.person)) and person.left:
        raise desk.decline("owner_has_left", name=desk.view.owner(person.id))
    verdict = team_memory.offer(desk, candidate)
    if verdict.entry is None:
        raise _refusal(asked, candidate, verdict)
    desk.audit(asked.actor, "taught")
    remarks = [desk.say(f"memory_effect_{candidate.rule or 'note'}")]
    if verdict.rival:
        remarks.append(desk.say("memory_replaces", entry=verdict.rival.label))
    # Said again, an entry keeps its first source, which may be a chat that this one does not hear.
    shown = [memory_block(desk.view, verdict.entry)] if _is_visible(asked, verdict.entry) else []
    return [Card((Block((plain(desk.say(f"memory_{verdict.ruling}")),)), *shown, aside(*map(plain, remarks))))]


def forget(asked: Asked) -> list[Card]:
    words, visible = asked.command.words, _visible(asked)
    if (number := memory_number(words)) is not None:
        return _forgotten(asked, [memory for memory in visible if memory.id == number])
    query = Query.of(words)
    matching = [memory for memory in visible if query and query.matches(memory.text)]
    return _forgotten(asked, _saying_the_same(asked, _stated(asked)[0]) or matching)


def list_memories(asked: Asked) -> list[Card]:
    say = asked.desk.say
    if not (visible := sorted(_visible(asked), key=lambda memory: (memory.layer.rank, -memory.id))):
        return [notice(say("memory_empty"))]
    return [_card(asked, heading(say("memory_title", n=len(visible))), visible)]


def _stated(asked: Asked) -> tuple[Memory, bool]:
    """The entry that the words amount to, and whether they take it back."""
    desk, request, words = asked.desk, asked.request, asked.command.words
    said = read_statement(words, Names(desk.roster), desk.roster.get(asked.actor))
    name = desk.view.actor(asked.actor)
    if request.chat.direct:
        source = desk.say("memory_told_directly", name=name)
    else:
        source = desk.say("memory_told_by", name=name, chat=desk.view.chat(request.chat.id))
    memory = Memory(
        said.layer,
        words,
        source,
        desk.now,
        chats=(request.chat.id,),
        link=request.event.link,
        rule=said.rule,
        subject=said.subject,
        person=said.person,
        teacher=asked.actor,
    )
    return memory, said.retracts


def _saying_the_same(asked: Asked, said: Memory) -> list[Memory]:
    id_of = asked.desk.roster.id_of
    return [known for known in _visible(asked) if same_matter(known, said) and id_of(known.person) == said.person]


def _forgotten(asked: Asked, matching: Sequence[Memory]) -> list[Card]:
    """One at a time: loose words must not wipe out more than was meant."""
    desk = asked.desk
    if not matching:
        raise desk.decline("memory_not_found")
    if len(matching) > 1:
        return [_card(asked, Block((plain(desk.say("memory_which", entry=matching[0].label)),)), matching)]
    _require_say(asked, matching[0])
    team_memory.forget(desk, matching, asked.actor)
    return [notice(f"{desk.say('memory_forgotten')}\n{matching[0].label} {matching[0].text}")]


def _require_say(asked: Asked, memory: Memory) -> None:
    is_own_name = memory.rule is Rule.ALIAS and asked.desk.roster.same(memory.person, asked.actor)
    if not (is_own_name or asked.desk.is_approver(asked.actor)):
        raise asked.desk.decline("memory_only_approvers")


def _refusal(asked: Asked, candidate: Memory, verdict: Verdict) -> DeclinedError:
    desk = asked.desk
    if verdict.ruling is Ruling.TAKEN:
        bearer = Names(desk.roster).resolve(candidate.subject)
        return desk.decline("memory_taken", subject=candidate.subject, name=bearer.name if bearer else "?")
    return desk.decline(f"memory_{verdict.ruling}", n=MAX_TEXT, entry=verdict.rival.label if verdict.rival else "")


def _visible(asked: Asked) -> list[Memory]:
    return [memory for memory in team_memory.remembered(asked.desk) if _is_visible(asked, memory)]


def _is_visible(asked: Asked, memory: Memory) -> bool:
    return all(map(asked.sight.hears, memory.chats))


def _card(asked: Asked, opening: Block, entries: Sequence[Memory]) -> Card:
    view = asked.desk.view
    return Card(tuple(fitting(view, [opening], (memory_block(view, memory) for memory in entries), len(entries))))
