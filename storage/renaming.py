"""Moves all of a team's rows to another name."""

from dataclasses import replace

import sqlalchemy as sa
from sqlmodel import Session, col, select, update

from storage import search, skipped_messages, teams
from storage.assistant_runs import AssistantRunRow
from storage.deliveries import DeliveryRow
from storage.proposals import ProposalRow
from storage.runs import RunRow
from storage.schema import metadata


def rename_team(session: Session, old: str, new: str, tokenize: search.Tokenizer) -> None:
    """Whatever is stored under `new` is deleted, so the caller has to make sure that it is of no use."""
    connection = session.connection()
    connection.execute(sa.delete(teams.TeamRow).where(col(teams.TeamRow.name) == new))
    row = teams.get(session, old, lock=True)
    row.name, row.settings = new, replace(row.settings, name=new)
    for table in metadata().sorted_tables:
        if "team" in table.columns:
            connection.execute(sa.delete(table).where(table.c.team == new))
            connection.execute(sa.update(table).where(table.c.team == old).values(team=new))
    _rename_in_keys(session, old, new)
    skipped_messages.rename_team(session, old, new)
    for proposal in session.exec(select(ProposalRow).where(ProposalRow.team == new)).all():
        proposal.proposal = replace(proposal.proposal, team=new)
    for run in session.exec(select(AssistantRunRow).where(AssistantRunRow.team == new)).all():
        run.exchange = replace(run.exchange, team=new)
    search.rebuild(session, tokenize)  # the team is one of each event's words


def _rename_in_keys(session: Session, old: str, new: str) -> None:
    """These keys are what keeps a message from being sent twice, and a digest from being run twice."""
    for table, start in ((DeliveryRow, ""), (RunRow, "digest:")):
        key, prefix = col(table.key), f"{start}{old}:"
        renamed = sa.literal(f"{start}{new}:").concat(sa.func.substr(key, len(prefix) + 1))
        theirs = (col(table.team) == new, key.startswith(prefix, autoescape=True))
        session.exec(update(table).where(*theirs).values(key=renamed))
