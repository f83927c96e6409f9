"""The request, parsed command and visibility that are passed to a command handler."""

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
        return self.tx.require_identified(self.request.sender)

    def approved_todos(self) -> list[Todo]:
        return self.visibility.approved(self.command.todos)
