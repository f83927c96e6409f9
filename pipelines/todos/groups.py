"""Works out who "everyone" is in a chat."""

from collections.abc import Collection, Iterable
from datetime import datetime, timedelta

from domain.people import MAX_GROUP
from pipelines.core.app import TeamTransaction
from storage import chats, events, opt_outs

ACTIVE = timedelta(days=60)


def members_of(tx: TeamTransaction, wanted: Iterable[str], at: datetime) -> dict[str, tuple[str, ...]]:
    """Each chat's members as the platform lists them, or else whoever has written there since shortly before `at`.

    Nobody who has left or has asked not to be read is given work without being named.
    """
    left_out = {tx.roster.id_of(account) for account, row in opt_outs.every(tx.session).items() if row.covers(tx.now)}
    listed = {chat: chats.members(tx.session, chat) for chat in wanted}
    unlisted = (chat for chat, accounts in listed.items() if not accounts)
    found = {}
    for chat, accounts in (listed | events.speakers(tx.session, tx.team.name, unlisted, at - ACTIVE)).items():
        people = {p.id: p for p in filter(None, map(tx.roster.get, accounts)) if not p.left and p.id not in left_out}
        found[chat] = tuple(sorted(people, key=lambda person: tx.roster.name_of(person) or ""))
    return found


def everyone_in(tx: TeamTransaction, chat: str, but: Collection[str | None]) -> tuple[str, ...]:
    """The group that a person means by typing "everyone". Declines if it is unknown or too large."""
    askers = set(map(tx.roster.id_of, but))
    group = tuple(member for member in members_of(tx, [chat], tx.now)[chat] if member not in askers)
    if not 0 < len(group) <= MAX_GROUP:
        raise tx.decline("finding_group_too_large" if group else "finding_group_unknown", value=MAX_GROUP)
    return group


def team_chat(tx: TeamTransaction, chat: str) -> str:
    """That chat if the team talks in it. From the review chat or a direct message, "everyone" is the first that is."""
    shared = tx.team.watch or tuple(tx.view.chats)
    return here if (here := tx.resolve_chat(chat)) in shared else next(iter(shared), chat)
