"""Applies remembered owners and skip rules to new todos, and checks those rules against approved todos."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace

from agent.language.tokens import folded
from agent.memory.gate import precedence
from agent.memory.subjects import TextTerms
from domain.changes import Change, Finding
from domain.memories import Layer, Memory, Rule
from domain.people import Roster
from domain.todos import Todo


def apply_rules(changes: Iterable[Change], rules: Sequence[Memory], roster: Roster) -> list[Change]:
    """Drops new todos that are never tracked, and fills in missing owners. An owner named in chat always stands."""
    return [result for change in changes if (result := _apply_to(change, rules, roster))]


def _apply_to(change: Change, rules: Sequence[Memory], roster: Roster) -> Change | None:
    if change.before or not rules:
        return change
    matching = _rules_matching(change.after, rules)
    if skip := next((memory for memory in matching if memory.rule is Rule.SKIP), None):
        # Only a rule that a person stated may hide work. One inferred from reviews just marks it as doubtful.
        if skip.layer is Layer.PREFERENCE:
            return None
        return replace(change, doubt=change.doubt or Finding("usually_left_out", skip.subject))
    if change.after.owner or not change.after.is_open:
        return change
    owners = [(memory, person) for memory in matching if (person := roster.get(memory.person)) and not person.left]
    strongest = {person.id: memory for memory, person in owners if precedence(memory) == precedence(owners[0][0])}
    if len(strongest) != 1:
        return change
    owner, memory = strongest.popitem()
    doubt = Finding("owner_from_memory", f"{memory.label} {memory.text}")
    return replace(change, after=replace(change.after, owner=owner, accepted=False), doubt=doubt)


def confirmed_by(rules: Sequence[Memory], approved: Todo, roster: Roster) -> Iterator[Memory]:
    """The remembered aliases and owners that an approved todo shows to be still true."""
    theirs = [memory for memory in rules if roster.among(memory.person, approved.owners)]
    yield from _rules_matching(approved, theirs)
    for memory in theirs:
        if memory.rule is Rule.ALIAS and any(folded(memory.subject) in folded(c.quote) for c in approved.evidence):
            yield memory


def contradicted_by(rules: Sequence[Memory], approved: Todo, roster: Roster) -> Iterator[Memory]:
    """The inferred rules that an approved todo shows to be wrong. What a person taught stays until they retract it."""
    for memory in _rules_matching(approved, rules):
        goes_elsewhere = approved.owner is not None and not roster.among(memory.person, approved.owners)
        if memory.teacher is None and (memory.rule is Rule.SKIP or goes_elsewhere):
            yield memory


def _rules_matching(todo: Todo, rules: Sequence[Memory]) -> list[Memory]:
    """The owner and skip rules that match the todo's title, the strongest first."""
    if not (about_work := [memory for memory in rules if memory.rule in (Rule.OWNER, Rule.SKIP)]):
        return []
    title = TextTerms.of(todo.title)
    return sorted((memory for memory in about_work if title.is_about(memory.subject)), key=precedence)
