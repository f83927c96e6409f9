"""What every command is handed."""

from dataclasses import dataclass

from domain.commands import Command
from domain.requests import Request
from domain.todos import Todo
from pipelines.core.app import TeamTransaction
from pipelines.todos import operations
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
        return self.visibility.named(self.command.todos)

    def approved_todos(self) -> list[Todo]:
        return self.visibility.approved(self.command.todos)

    def owner(self) -> str | None:
        """The person who is to have a todo, provided that they are still on the team."""
        operations.require_on_team(self.tx, self.command.owner)
        return self.command.owner
