"""Shows forms on platforms without modals: a menu of the fields, then buttons or a reply for one of them."""

from dataclasses import replace
from datetime import date

from domain.cards import Block, Button, Card, Field, Form, Line, Span
from domain.deliveries import Delivery, Purpose
from domain.platforms import Address, Outcome
from pipelines.buttons.context import ButtonContext
from pipelines.cards.view import notice, plain, postable
from pipelines.core import outbox
from pipelines.core.app import TeamTransaction
from storage import deliveries

CHOICES_SHOWN = 12  # anything else can be typed
FIELDS_IN_A_ROW = 3


def ask(tx: TeamTransaction, context: ButtonContext, form: Form) -> None:
    picked = [field for field in form.fields if field.name == context.action.field]
    missing = [field for field in form.fields if field.required and not field.value]
    fields = picked or missing or form.fields
    card = _question(tx, context, form, fields[0]) if len(fields) == 1 else _menu(tx, form, form.title)
    press = context.press
    # The same button pressed again at once starts its question afresh, in the same message.
    key = f"prompt:{press.chat}:{press.data}:{tx.now:%Y%m%d%H%M}"
    if prompt := _prompt_under(tx, context) or outbox.posted(tx, key):
        outbox.redraw(tx, prompt, card)
    else:
        pressed = deliveries.by_message(tx.session, press.chat, press.message or "")
        topic = pressed.address.topic if pressed else None
        outbox.post(tx, key, Purpose.PROMPT, Address(press.chat, press.message, topic), card)


def show_answer(tx: TeamTransaction, context: ButtonContext, outcome: Outcome) -> None:
    if (prompt := _prompt_under(tx, context)) is None:
        return
    done = f"✓ {outcome.notice}"
    card = _menu(tx, outcome.form, done) if outcome.form else notice(done)
    if prompt.card.buttons or prompt.version:
        outbox.redraw(tx, prompt, card)
    else:  # Telegram lets nobody edit a message that opened the reply box
        outbox.post(tx, f"answered:{prompt.id}", Purpose.PROMPT, prompt.address, card)


def _prompt_under(tx: TeamTransaction, context: ButtonContext) -> Delivery | None:
    message = deliveries.by_message(tx.session, context.press.chat, context.press.message or "")
    return message if message and message.purpose is Purpose.PROMPT else None


def _menu(tx: TeamTransaction, form: Form, heading: str) -> Card:
    lines = (
        plain(heading),
        *(_present_value(tx, field) for field in form.fields if field.value or not field.is_detail),
    )
    buttons = tuple(Button(field.label, replace(form.action, field=field.name)) for field in form.fields)
    rows = [buttons[at : at + FIELDS_IN_A_ROW] for at in range(0, len(buttons), FIELDS_IN_A_ROW)]
    return Card((Block(lines, rows[0]), *(Block(buttons=row) for row in rows[1:])))


def _present_value(tx: TeamTransaction, field: Field) -> Line:
    """A field's current value, since the digest may be screens away. Text is set as code, which a tap copies."""
    shown = field.shown
    if field.kind == "date" and field.value:
        shown = tx.view.day(date.fromisoformat(field.value))
    label = Span(tx.say("field_is", field=field.label))
    return label, Span(shown or "–", "code" if field.kind == "text" else "plain")


def _question(tx: TeamTransaction, context: ButtonContext, form: Form, field: Field) -> Card:
    asks = replace(form.action, field=field.name)
    offered = [Button(choice.label, replace(asks, value=choice.value)) for choice in field.choices[:CHOICES_SHOWN]]
    if field.value and not field.required:
        offered.append(tx.view.button(replace(asks, value="-"), "clear"))
    buttons = postable(offered)
    per_row = 1 if any(len(button.label) > 20 for button in buttons) else 2
    rows = (Block(buttons=buttons[at : at + per_row]) for at in range(0, len(buttons), per_row))
    how = tx.say("pick_or_reply" if field.choices else "reply_with", field=field.label)
    # Without buttons a question opens the reply box, and only for those whom it mentions.
    whom = () if buttons else (tx.view.ping(context.actor), Span(" · "))
    present = [_present_value(tx, field)] * bool(field.value)
    return Card((Block(((*whom, Span(form.title)), *present, plain(how))), *rows), asks)
