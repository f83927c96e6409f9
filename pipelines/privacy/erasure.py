"""Erases a person in every team. The opt-out is stored first, so an erasure that is cut short is resumed."""

from collections import defaultdict
from collections.abc import Sequence
from datetime import timedelta

from domain.clock import is_recent
from pipelines.core.app import App, TeamTransaction
from pipelines.privacy import persons
from pipelines.privacy.team_eraser import Eraser
from storage import opt_outs, personal_data, secure_delete

SECOND_PASS_AFTER = timedelta(hours=1)  # for what a digest or an answer that was under way has written since
RESUME_AFTER = timedelta(minutes=5)  # an erasure that has not ended by then was cut short


def erase(app: App, accounts: Sequence[str], actor: str) -> int:
    """Opt these accounts out and erase their data. Returns the number of messages erased."""
    with app.db.write() as session:
        opt_outs.add(session, accounts, actor, app.clock())
    return erase_from_teams(app, accounts, actor)


def erase_from_teams(app: App, accounts: Sequence[str], actor: str | None) -> int:
    """Erase these accounts' data and count the messages. Without an actor it is a second pass, which is not logged."""
    messages = 0
    for team in persons.teams_holding(app, accounts):
        with app.transaction(team) as tx:
            messages += Eraser(tx, accounts).erase()
            if actor:
                audit_person(tx, actor, "erased", accounts)
    secure_delete.rewrite_file(app.db)
    with app.db.write() as session:
        opt_outs.mark_erased(session, accounts, app.clock())
    return messages


def finish_pending(app: App) -> None:
    """Resume the erasures that were cut short, and make the second passes that are due."""
    due = defaultdict(list)
    with app.db.read() as session:
        for row in opt_outs.every(session).values():
            if row.erased is None and not is_recent(row.asked, app.clock(), RESUME_AFTER):
                due[row.asked, row.actor].append(row.account)
            elif row.erased and not row.resumed and row.erased < row.asked + SECOND_PASS_AFTER <= app.clock():
                due[row.asked, ""].append(row.account)
    for (_, actor), accounts in due.items():
        erase_from_teams(app, accounts, actor or None)


def resume_reading(app: App, accounts: Sequence[str], actor: str) -> bool:
    """Store these accounts' messages again from now on. False when they were not opted out."""
    with app.db.write() as session:
        resumed = opt_outs.resume(session, accounts, app.clock())
        involved = personal_data.teams_knowing(session, accounts) if resumed else []
    for team in involved:
        with app.transaction(team) as tx:
            audit_person(tx, actor, "read_again", accounts)
    return resumed


def audit_person(tx: TeamTransaction, actor: str, act: str, accounts: Sequence[str]) -> None:
    account = next(filter(tx.roster.get, accounts), accounts[0])
    tx.audit(actor, act, altered={"person": (None, account)})
