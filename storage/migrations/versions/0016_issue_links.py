"""The links between todos and issues, and what is known of each team's tracker."""

import sqlalchemy as sa
from alembic import op

revision = "0016"
down_revision = "0015"


def upgrade() -> None:
    op.create_table(
        "issue_links",
        sa.Column("team", sa.String(), nullable=False),
        sa.Column("todo", sa.Integer(), nullable=False),
        sa.Column("link", sa.Text(), nullable=False),
        sa.Column("state", sa.String(), nullable=False),
        sa.Column("issue_id", sa.String(), nullable=False),
        sa.Column("pending", sa.Boolean(), nullable=False),
        sa.PrimaryKeyConstraint("team", "todo"),
    )
    op.create_index("issue_links_by_issue", "issue_links", ["team", "issue_id"])
    op.create_table(
        "trackers",
        sa.Column("team", sa.String(), nullable=False),
        sa.Column("state", sa.Text(), nullable=False),
        sa.PrimaryKeyConstraint("team"),
    )
