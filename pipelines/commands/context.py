"""The request, parsed command and visibility that are passed to a command handler."""

from dataclasses import dataclass

from domain.cards import Card
from domain.commands import Command
from domain.requests import Request
from domain.todos import Todo
from pipelines.cards.view import notice
from pipelines.core import outbox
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
        return self.tx.require_identified(self.request.sender)

    def approved_todos(self) -> list[Todo]:
        return self.visibility.approved(self.command.todos)

    def owners(self) -> tuple[str, ...]:
        """The people who are to have a todo, provided that they are still on the team."""
        owners = tuple(filter(None, (self.command.owner, *self.command.co_owners)))
        for owner in owners:
            operations.require_on_team(self.tx, owner)
        return owners

    def announce(self, key: str, act: str, **values: object) -> list[Card]:
        """Log `act`, and return the catalogue's message `key` as the reply. The review chat gets it too."""
        self.tx.audit(self.actor, act)
        card = notice(self.tx.say(key, **values))
        if not self.visibility.sees_all:
            outbox.tell_approvers(self.tx, f"{key}:{self.request.key}", card)
        return [card]
