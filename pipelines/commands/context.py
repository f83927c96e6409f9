"""The request, parsed command and visibility that are passed to a command handler."""

from collections.abc import Sequence
from dataclasses import dataclass

from domain.cards import Card
from domain.changes import Change
from domain.commands import Command
from domain.requests import Request
from domain.todos import Todo
from pipelines.cards.view import notice
from pipelines.core import outbox
from pipelines.core.app import TERMINAL, TeamTransaction
from pipelines.todos import operations, proposing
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

    def propose(self, changes: Sequence[Change]) -> bool:
        """Put changes before the approvers. True when the asker is one, and has been asked to confirm them here."""
        if self._can_confirm_here(changes) and proposing.propose_for_confirmation(self.tx, changes, self.request):
            return True
        proposing.propose_changes(self.tx, changes, self.actor)
        return False

    def _can_confirm_here(self, changes: Sequence[Change]) -> bool:
        # The card has to show all that would be sent, and a note or a link may be another chat's words.
        retold = (cited.chat for change in changes if change.after.retells_chat for cited in change.after.evidence)
        return confirms_in_place(self.tx, self.request) and all(map(self.visibility.may_quote, retold))

    def announce(self, key: str, act: str, **values: object) -> list[Card]:
        """Log `act`, and return the catalogue's message `key` as the reply. The review chat gets it too."""
        self.tx.audit(self.actor, act)
        card = notice(self.tx.say(key, **values))
        if not self.visibility.sees_all:
            outbox.tell_approvers(self.tx, f"{key}:{self.request.key}", card)
        return [card]


def confirms_in_place(tx: TeamTransaction, request: Request) -> bool:
    """Whether the asker is an approver. The terminal and Slack's shortcut leave no message to answer."""
    return request.sender != TERMINAL and request.event != request.parent and tx.is_approver(request.sender)
