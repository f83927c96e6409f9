"""A press, once its data has been read."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass

from sqlmodel import Session

from domain.actions import Action
from domain.platforms import Outcome, Press
from domain.todos import todo_id
from pipelines.core.app import TeamTransaction


@dataclass(frozen=True, slots=True)
class ButtonContext:
    press: Press
    action: Action
    actor: str

    @property
    def todo(self) -> str:
        return todo_id(self.action.todo)

    @property
    def values(self) -> Mapping[str, str] | None:
        """A form's answers, whether from a modal, a reply or a button that holds one. None until there are some."""
        if self.press.values is None and self.action.field and self.action.value:
            return {self.action.field: self.action.value}
        return self.press.values

    @property
    def card(self) -> str | None:
        """The message that was pressed, unless it is only a question about the real card."""
        return None if self.action.field else self.press.message


@dataclass(frozen=True, slots=True)
class ButtonGroup:
    """A family of buttons. Button data is anyone's to forge, so a handler checks the chat and the person."""

    team_of: Callable[[Session, int], str | None]  # from the action's subject
    handlers: Mapping[str, Callable[[TeamTransaction, ButtonContext], Outcome]]


def require_reviewer(tx: TeamTransaction, context: ButtonContext) -> None:
    require_review_chat(tx, context)
    if not tx.is_approver(context.actor):
        raise tx.decline("only_approvers")


def require_review_chat(tx: TeamTransaction, context: ButtonContext) -> None:
    if tx.resolve_chat(context.press.chat) != tx.team.review:
        raise tx.decline("foreign_button")
