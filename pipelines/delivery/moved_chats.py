"""Updates routes, todos and unsent messages when a chat gets a new id, as a Telegram group does on an upgrade."""

from dataclasses import replace

from pipelines.core.app import App
from pipelines.core.jobs import Job
from pipelines.todos import ledger
from storage import chats, deliveries


def apply_move(app: App, old: str, new: str) -> None:
    teams = app.directory.taking_commands(old)
    for team in teams:
        with app.transaction(team) as tx:
            if known := tx.view.chats.get(old):
                chats.save(tx.session, team, tx.view.chats.get(new) or replace(known, id=new))
            ledger.rename_chat(tx, old, new)
    with app.db.write() as session:
        if teams:
            chats.record_move(session, old, new)
            chats.set_trouble(session, old, None)
        deliveries.readdress(session, old, new)
        app.jobs.enqueue(session, Job.SEND, new)
    app.directory.refresh()
