"""Picks the reading of a request that names a todo, and finds that todo."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from agent.language.shifts import shifted
from agent.language.title_match import ends_as, has_words, names_nothing
from agent.perception.acts import read_acts
from domain.commands import Act, Command, Mood, Reference, Verb
from domain.people import Roster
from domain.requests import Request
from domain.todos import Status, Todo
from pipelines.commands.asking import people_known
from pipelines.core.app import TeamTransaction
from pipelines.todos.naming import NamedTodos, find_named
from pipelines.todos.visibility import Visibility

CLOSED = (Status.DONE, Status.CANCELLED)


@dataclass(frozen=True, slots=True)
class ResolvedAct:
    act: Act
    named: NamedTodos  # empty when nothing matches, and when the act needs no todo or gives its id

    @property
    def is_sure(self) -> bool:
        """Whether every word was understood, so that a model could add nothing."""
        act = self.act
        return act.is_whole and not act.command.unknown_name and (act.reference is None or self.named.has_all_words)

    def command_for(self, tx: TeamTransaction, todo: Todo) -> Command:
        """The command for one todo. A span counts from its due date, or from today if that would still be late."""
        act, today = self.act, tx.view.today
        command = replace(act.command, todos=(todo.id,))
        if not act.shift:
            return command
        due = shifted(todo.due or today, act.shift, tx.team, earlier=act.is_earlier)
        if due and due <= today and not act.is_earlier:
            due = shifted(today, act.shift, tx.team)
        time = (("due_time", f"{todo.due_time:%H:%M}"),) if todo.due_time else ()
        return replace(command, due=due, fields=time, unknown_date="" if due else act.shift)


def readings_of(tx: TeamTransaction, request: Request, visibility: Visibility) -> list[Act]:
    return read_acts(request, tx.team, Roster(people_known(tx, visibility)))


def resolve_act(
    tx: TeamTransaction, request: Request, visibility: Visibility, in_view: Sequence[Todo]
) -> ResolvedAct | None:
    """What a request asks for. `in_view` are the todos that "it" may mean. None when it asks for no act."""
    resolved, is_about_two = [], False
    for act in readings_of(tx, request, visibility):
        finder = _Finder(tx, visibility, in_view, act)
        named = finder.find(act.reference) if act.reference else NamedTodos()
        others = (found for found in map(finder.find, act.also_named) if found.has_all_words)
        if any(set(found.todos).isdisjoint(named.todos) for found in others):
            if named.todos or act.reference is None:
                return None
            is_about_two = True  # unless a later reading does better: "tick it off" does not name "it off"
        elif act.reference is None or named.has_all_words:
            return ResolvedAct(act, named)
        resolved.append(ResolvedAct(act, named))
    if is_about_two:
        return None
    plain = [each for each in resolved if each.act.mood is not Mood.TERSE]
    guesses = [each for each in plain if each.named.todos]
    unmatched = [each for each in plain if _is_unknown(tx, visibility, each.act.reference)]
    return next(iter([*guesses, *unmatched]), None)


def _is_unknown(tx: TeamTransaction, visibility: Visibility, reference: Reference | None) -> bool:
    """Whether the words are a mere name that no todo has, and not a known name with more said about it."""
    if reference is None or reference.required or reference.points or names_nothing(reference.words):
        return False
    return not find_named(tx, visibility, reference.words, owner=reference.owner, statuses=[Status.OPEN]).todos


@dataclass(frozen=True, slots=True)
class _Finder:
    tx: TeamTransaction
    visibility: Visibility
    in_view: Sequence[Todo]
    act: Act

    def find(self, reference: Reference) -> NamedTodos:
        if reference.position is not None:
            return _exactly(self.in_view[reference.position :][:1])
        if not names_nothing(reference.words):
            named = self._by_words(reference)
            if named.has_all_words or not (reference.points and self.in_view):
                return named
        if reference.points or reference.ids:
            meant = list(filter(None, map(self.visibility.todo, reference.ids))) if reference.ids else self.in_view
            theirs = [t for t in meant if not reference.owner or self.tx.roster.among(reference.owner, t.owners)]
            fitting = [todo for todo in theirs if has_words(todo.title, reference.required)]
            return _exactly([todo for todo in fitting if todo.status in self._statuses] or fitting)
        is_one_of_theirs = reference.owner and not reference.required
        if is_one_of_theirs and self.act.mood is Mood.ORDER and self.act.command.verb is not Verb.REOPEN:
            return replace(_exactly(self.visibility.open_todos(reference.owner).todos), has_all_words=False)
        return NamedTodos()

    @property
    def _statuses(self) -> Sequence[Status]:
        return CLOSED if self.act.command.verb is Verb.REOPEN else (Status.OPEN,)

    def _by_words(self, reference: Reference) -> NamedTodos:
        """A todo that is closed already beats a guess at an open one: the asker is then told so."""
        tries = [(reference.words, reference.owner), *([(reference.in_full, None)] if reference.in_full else [])]
        found = (
            self._matching(words, owner, statuses, reference.required)
            for statuses in (self._statuses, tuple(Status))
            for words, owner in tries
        )
        first = next(found)
        return first if first.has_all_words else next((named for named in found if named.has_all_words), first)

    def _matching(self, words: str, owner: str | None, statuses: Sequence[Status], needs: Sequence[str]) -> NamedTodos:
        named = find_named(self.tx, self.visibility, words, owner=owner, statuses=statuses)
        todos = [todo for todo in named.todos if has_words(todo.title, needs)]
        if self.act.mood is Mood.REPORT:
            todos = [todo for todo in todos if ends_as(todo.title, words)]
        todos = [todo for todo in todos if todo in self.in_view and len(self.in_view) > 1] or todos
        total = named.total if len(todos) == len(named.todos) else len(todos)
        return NamedTodos(tuple(todos), named.has_all_words and bool(todos), total)


def _exactly(todos: Sequence[Todo]) -> NamedTodos:
    return NamedTodos(tuple(todos), bool(todos), len(todos))
