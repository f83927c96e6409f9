"""The commands `link` and `unlink`, which join and separate one person's accounts on two platforms.

Each account has to name the other. So there is no secret code to leak, and a stranger cannot send anyone a button.
A link may pass on an approver's rights, so the approvers are told of each.
"""

from datetime import timedelta

from domain.cards import Block, Card, Span
from domain.events import platform_of
from pipelines.cards.view import aside, notice, plain
from pipelines.commands.announcements import announce
from pipelines.commands.context import CommandContext
from pipelines.core.app import TeamTransaction
from storage import links

ANSWER_WITHIN = timedelta(hours=1)


def link(context: CommandContext) -> list[Card]:
    tx, account, other = context.tx, context.actor, context.command.words
    if not other:
        return [_next_step(tx, tx.say("link_how"), account)]
    if tx.roster.same(account, other):
        raise tx.decline("link_exists")
    ours, theirs = ({*map(platform_of, tx.roster.accounts_of(each))} for each in (account, other))
    if ours & theirs:
        raise tx.decline("link_one_each")
    if tx.roster.get(other) is None:
        raise tx.decline("link_unknown", account=other)
    if not links.claim(tx.session, tx.team.name, account, other, tx.now, tx.now - ANSWER_WITHIN):
        return [_next_step(tx, tx.say("link_waits", name=_named(tx, other)), account)]
    return announce(context, "linked", "linked", one=_named(tx, account), other=_named(tx, other))


def unlink(context: CommandContext) -> list[Card]:
    """Remove the sender's link, as either side may. It also withdraws a link that is not yet confirmed."""
    tx = context.tx
    accounts = tx.roster.accounts_of(context.actor)
    linked = [pair for pair in links.pairs(tx.session, tx.team.name) if pair[0] in accounts]
    for row in links.involving(tx.session, tx.team.name, accounts):
        tx.session.delete(row)
    if not linked:
        return [notice(tx.say("linked_in_config" if len(accounts) > 1 else "not_linked"))]
    return announce(context, "unlinked", "unlinked", one=linked[0][0], other=linked[0][1])


def _next_step(tx: TeamTransaction, text: str, account: str) -> Card:
    return Card((Block((plain(text), (Span(f"link {account}", "code"),))), aside(plain(tx.say("link_warning")))))


def _named(tx: TeamTransaction, account: str) -> str:
    return f"{tx.view.owner(account)} ({account})"
