"""What every command is handed."""

from dataclasses import dataclass

from domain.commands import Command
from domain.requests import Request
from domain.todos import Todo
from pipelines.core.app import TeamTransaction
from pipelines.todos.visibility import Visibility


@dataclass(frozen=True, slots=True)
class CommandContext:
    tx: TeamTransaction
    request: Request
    command: Command
    visibility: Visibility

    @property
    def actor(self) -> str:
        if self.request.sender is None:
            raise self.tx.decline("anonymous")
        return self.request.sender

    def todos(self) -> list[Todo]:
        """The todos that the command names. One that this chat may not see does not exist."""
        found = []
        for name in self.command.todos:
            if (todo := self.visibility.todo(name)) is None:
                raise self.tx.decline("no_such_todo", todo=name)
            found.append(todo)
        return found

    def approved_todos(self) -> list[Todo]:
        found = self.todos()
        for todo in filter(self.visibility.is_waiting, found):
            raise self.tx.decline("todo_waits", todo=todo.id)
        return found

    def owner(self) -> str | None:
        """The person who is to have a todo, provided that they are still on the team."""
        person = self.tx.roster.get(self.command.owner)
        if person and person.left:
            raise self.tx.decline("owner_has_left", name=self.tx.view.owner(person.id))
        return self.command.owner
