"""The decoded press that is passed to a button's handler, and the checks that handlers share."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass

from sqlmodel import SQLModel

from domain.actions import Action
from domain.deliveries import Delivery
from domain.events import Chat
from domain.platforms import Outcome, Press
from domain.todos import todo_id
from pipelines.core.app import TeamTransaction
from pipelines.delivery import alerts
from pipelines.todos.visibility import Visibility
from storage import deliveries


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
        """The id of the pressed message. None when that is only a form's prompt about the real card."""
        return None if self.action.field else self.press.message

    def is_on(self, delivery: Delivery) -> bool:
        """Whether the delivery's card, as it is now, has the pressed button."""
        return any(button.action == self.action for button in delivery.card.buttons)


@dataclass(frozen=True, slots=True)
class ButtonGroup:
    """The handlers of one kind of card, by verb. Anyone can forge button data, so each checks the chat and person."""

    table: type[SQLModel]  # an action's subject is the id of a row in it
    handlers: Mapping[str, Callable[[TeamTransaction, ButtonContext], Outcome]]


def pressed_delivery(tx: TeamTransaction, context: ButtonContext) -> Delivery:
    """The delivery that the action names as its subject, checked by `require_pressed`."""
    return require_pressed(tx, context, deliveries.get(tx.session, context.action.subject))


def require_pressed(tx: TeamTransaction, context: ButtonContext, delivery: Delivery | None) -> Delivery:
    """Decline a press from any chat but the delivery's. A press also shows that an unconfirmed delivery arrived."""
    if delivery is None or tx.resolve_chat(delivery.address.chat) != tx.resolve_chat(context.press.chat):
        raise tx.decline("foreign_button")
    if context.card:
        alerts.mark_arrived(tx, delivery.id, context.card)
    return delivery


def visibility_at(tx: TeamTransaction, context: ButtonContext, delivery: Delivery) -> Visibility:
    """What the presser may be shown in the chat of the pressed card."""
    chat = delivery.address.chat
    return Visibility(tx, Chat(chat, "", direct=chat == context.actor), context.actor)


def require_reviewer(tx: TeamTransaction, context: ButtonContext) -> None:
    require_review_chat(tx, context)
    tx.require_approver(context.actor)


def require_review_chat(tx: TeamTransaction, context: ButtonContext) -> None:
    if tx.resolve_chat(context.press.chat) != tx.team.review:
        raise tx.decline("foreign_button")
