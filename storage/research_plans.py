"""Stores the research plan of an assistant run while it is under way. It holds chat text, so it goes at the end."""

from datetime import datetime

from sqlmodel import Field, Session

from domain.plans import AssistantRun
from domain.research import ResearchPlan
from storage.columns import json_column
from storage.rows import TableRow


class ResearchPlanRow(TableRow, table=True):
    __tablename__ = "research_plans"
    run: int = Field(primary_key=True, sa_column_kwargs={"autoincrement": False})
    team: str
    began: datetime
    plan: ResearchPlan = Field(sa_column=json_column(ResearchPlan))


def get(session: Session, run: int) -> ResearchPlan | None:
    row = session.get(ResearchPlanRow, run)
    return row.plan if row else None


def save(session: Session, run: AssistantRun, plan: ResearchPlan) -> None:
    session.merge(ResearchPlanRow(run=run.id, team=run.team, began=run.began, plan=plan))


def take(session: Session, run: int) -> ResearchPlan | None:
    """Delete a run's plan, and return it."""
    if row := session.get(ResearchPlanRow, run):
        session.delete(row)
    return row.plan if row else None
