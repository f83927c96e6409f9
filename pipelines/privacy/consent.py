"""Handles erasure and opting in again when asked for in chat. The person has to confirm each with a button."""

from collections.abc import Sequence
from dataclasses import replace

from domain.actions import Action
from domain.cards import Card
from domain.deliveries import Purpose
from domain.events import Chat
from domain.requests import Request
from pipelines.cards.view import notice
from pipelines.core import outbox
from pipelines.core.app import App, TeamTransaction
from pipelines.ingest.admission import Admission
from pipelines.privacy import erasure, persons, tracker_data
from pipelines.privacy.tracker_data import PersonsIssue
from pipelines.todos.visibility import Visibility
from storage import chats, deliveries
from storage.requests import RequestRow

MAX_ISSUES = 30  # named in one message


def filter_request(tx: TeamTransaction, request: Request) -> Request | None:
    """The request without forgotten people's words. None if it is their own: they are told how to opt in again."""
    admission = Admission(tx)
    if (refusal := admission.opt_out_for(request.event)) is None:
        return replace(request, parent=None) if request.parent and admission.opt_out_for(request.parent) else request
    answered = deliveries.replied_to(tx.session, request.event)
    is_for_us = request.addressed or (answered is not None and answered.card.asks is not None)
    # A pull hears their older requests again, "forget me" among them.
    is_new = request.event.time >= refusal.asked.replace(microsecond=0) and not tx.session.get(RequestRow, request.key)
    if is_for_us and is_new and request.sender and refusal.resumed is None:
        key = f"unread:{request.chat.id}:{request.sender}:{request.event.time:%Y%m%d%H%M}"
        _post_question(tx, key, request, request.sender, "not_reading_you", "read_me")
    return None


def ask_to_forget(tx: TeamTransaction, request: Request, account: str) -> None:
    issues = tracker_data.issues_in_team(tx, persons.linked_accounts(tx.session, account))
    warning = _issues_warning(tx, request.chat, account, issues)
    _post_question(
        tx, f"forget:{request.key}", request, account, "forget_question", "forget_me", "forget_not", more=warning
    )


def _post_question(
    tx: TeamTransaction, key: str, request: Request, account: str, text: str, *verbs: str, more: str = ""
) -> None:
    """Reply with the catalogue's `text` and a button for each verb, which only `account` can press."""

    def draw(delivery: int) -> Card:
        buttons = (tx.view.button(Action(verb, delivery, value=account)) for verb in verbs)
        return notice(tx.say(text, name=tx.view.owner(account)) + more, *buttons)

    outbox.post(tx, key, Purpose.REPLY, request.thread, draw)


def forget(app: App, team: str, account: str, card: str) -> None:
    """Erase a person who has confirmed it, and say so on the card that they pressed."""
    with app.db.read() as session:
        accounts = persons.linked_accounts(session, account)
    issues = tracker_data.issues_of(app, accounts)
    erasure.erase_from_teams(app, accounts, account)
    _report(app, team, account, card, "forgotten", issues)


def report_failure(app: App, team: str, account: str, card: str, cause: Exception) -> None:
    _report(app, team, account, card, "forgetting_delayed")


def _report(app: App, team: str, account: str, card: str, text: str, issues: Sequence[PersonsIssue] = ()) -> None:
    with app.transaction(team) as tx:
        if delivery := deliveries.get(tx.session, int(card)):
            here = delivery.address.chat
            chat = chats.of_team(tx.session, team).get(here) or Chat(here, "", direct=tx.roster.get(here) is not None)
            warning = _issues_warning(tx, chat, account, issues)
            outbox.redraw(tx, delivery, notice(tx.say(text, name=tx.view.owner(account)) + warning))


def _issues_warning(tx: TeamTransaction, chat: Chat, account: str, issues: Sequence[PersonsIssue]) -> str:
    """The lines on issues that stay in a tracker. All are counted, and those whose todo this chat may see are named."""
    if not issues:
        return ""
    sees = Visibility(tx, chat, account).sees
    shown = [issue.key or issue.todo.id for issue in issues if issue.team == tx.team.name and sees(issue.todo)]
    listed = ", ".join(shown[:MAX_ISSUES]) + ("…" if len(shown) > MAX_ISSUES else "")
    lines = [tx.say("issues_out_of_reach", n=len(issues), name=tx.view.owner(account))]
    lines += [tx.say("issues_in_sight", issues=listed)] if shown else []
    return "".join(f"\n{line}" for line in lines)
