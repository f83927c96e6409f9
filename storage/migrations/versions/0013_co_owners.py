"""Todos with several owners: a column to find them by, and a reminder for each owner."""

import sqlalchemy as sa
from alembic import op

revision = "0013"
down_revision = "0012"

COLUMNS = "team, todo, owner, due, sent_on, delivery, snoozed"


def upgrade() -> None:
    op.add_column("todos", sa.Column("co_owners", sa.Text(), nullable=True))
    op.create_index("todos_by_co_owners", "todos", ["team", "status", "co_owners"], unique=False)
    op.create_table(
        "owner_reminders",
        sa.Column("team", sa.String(), nullable=False),
        sa.Column("todo", sa.Integer(), nullable=False),
        sa.Column("owner", sa.String(), nullable=False),
        sa.Column("due", sa.Date(), nullable=False),
        sa.Column("sent_on", sa.Date(), nullable=False),
        sa.Column("delivery", sa.Integer(), nullable=False),
        sa.Column("snoozed", sa.Boolean(), nullable=False),
        sa.PrimaryKeyConstraint("team", "todo", "owner"),
    )
    op.execute(f"INSERT INTO owner_reminders ({COLUMNS}) SELECT {COLUMNS} FROM reminders")
    op.drop_table("reminders")
    op.rename_table("owner_reminders", "reminders")
