"""Joins one person's accounts on two platforms.

Each account has to name the other. There is no code to overhear and no button that a stranger could put before anyone.
"""

from datetime import timedelta

from domain.cards import Block, Card, Span
from domain.events import platform_of
from pipelines.cards.view import notice, plain
from pipelines.commands.context import Asked
from pipelines.commands.replies import aside
from pipelines.core import outbox
from pipelines.core.app import Desk
from storage import links

ANSWER_WITHIN = timedelta(hours=1)


def link(asked: Asked) -> list[Card]:
    desk, account, other = asked.desk, asked.actor, asked.command.words
    if not other:
        return [_next_step(desk, desk.say("link_how"), account)]
    if desk.roster.same(account, other):
        raise desk.decline("link_exists")
    ours, theirs = ({*map(platform_of, desk.roster.accounts_of(each))} for each in (account, other))
    if ours & theirs:
        raise desk.decline("link_one_each")
    if desk.roster.get(other) is None:
        raise desk.decline("link_unknown", account=other)
    if not links.claim(desk.session, desk.team.name, account, other, desk.now, desk.now - ANSWER_WITHIN):
        return [_next_step(desk, desk.say("link_waits", name=_named(desk, other)), account)]
    return _announced(asked, "linked", one=_named(desk, account), other=_named(desk, other))


def unlink(asked: Asked) -> list[Card]:
    """Either side may, and it also withdraws a request that still waits."""
    desk = asked.desk
    accounts = desk.roster.accounts_of(asked.actor)
    linked = [pair for pair in links.pairs(desk.session, desk.team.name) if pair[0] in accounts]
    links.remove(desk.session, desk.team.name, accounts)
    if not linked:
        return [notice(desk.say("linked_in_config" if len(accounts) > 1 else "not_linked"))]
    return _announced(asked, "unlinked", one=linked[0][0], other=linked[0][1])


def _next_step(desk: Desk, text: str, account: str) -> Card:
    return Card((Block((plain(text), (Span(f"link {account}", "code"),))), aside(plain(desk.say("link_warning")))))


def _named(desk: Desk, account: str) -> str:
    return f"{desk.view.owner(account)} ({account})"


def _announced(asked: Asked, act: str, **accounts: str) -> list[Card]:
    """A link may pass on an approver's rights, so the approvers hear of each."""
    asked.desk.audit(asked.actor, act)
    card = notice(asked.desk.say(act, **accounts))
    if not asked.sight.sees_all:
        outbox.tell_approvers(asked.desk, f"{act}:{asked.request.key}", card)
    return [card]
