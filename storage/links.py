"""Links between two accounts of one person. A link is confirmed once each account has named the other."""

from collections.abc import Collection
from datetime import datetime

from sqlmodel import Field, Session, col, delete, or_, select

from domain.clock import is_future
from storage.rows import TableRow


class LinkRow(TableRow, table=True):
    __tablename__ = "account_links"
    team: str = Field(primary_key=True)
    account: str = Field(primary_key=True)
    other: str
    asked: datetime
    confirmed: bool = False


def claim(session: Session, team: str, account: str, other: str, now: datetime, valid_since: datetime) -> bool:
    """Record that `account` names `other` as its own. True when `other` has done the same, so they are linked."""
    answer = session.get(LinkRow, (team, other))
    if answer and answer.other == account and answer.asked >= valid_since and not is_future(answer.asked, now):
        answer.confirmed = True
        session.exec(delete(LinkRow).where(col(LinkRow.team) == team, col(LinkRow.account) == account))
        return True
    session.merge(LinkRow(team=team, account=account, other=other, asked=now))
    return False


def pairs(session: Session, team: str | None = None) -> list[tuple[str, str]]:
    """The confirmed links of one team, or of all."""
    query = select(LinkRow.account, LinkRow.other).where(col(LinkRow.confirmed)).order_by(col(LinkRow.account))
    return list(session.exec(query if team is None else query.where(LinkRow.team == team)))


def involving(session: Session, team: str, accounts: Collection[str]) -> list[LinkRow]:
    """The links with one of these accounts on either side, confirmed or not."""
    theirs = or_(col(LinkRow.account).in_(accounts), col(LinkRow.other).in_(accounts))
    return list(session.exec(select(LinkRow).where(LinkRow.team == team, theirs)))
