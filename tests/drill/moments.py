"""The moments at which the bot is killed."""

from datetime import timedelta

CALLS = {  # a call to a platform, and whether it takes effect before the kill
    "dispatch-accepted": ("post", "group", True),
    "dispatch-on-its-way": ("post", "group", False),
    "card-accepted": ("post", "review", True),
    "card-on-its-way": ("post", "review", False),
    "answer-accepted": ("post", "watched", True),  # such as the card with Confirm
    "edit-accepted": ("edit", "review", True),
    "file-accepted": ("file", "review", True),
    "file-on-its-way": ("file", "review", False),
    "fetching": ("fetch", None, False),
}
COMMITS = {  # a table, and the side of a commit to it
    "before-storing": ("events", "before"),
    "after-storing": ("events", "after"),
    "before-drafting": ("drafts", "before"),
    "after-drafting": ("drafts", "after"),
    "before-deciding": ("proposals", "before"),
    "after-deciding": ("proposals", "after"),
    "before-release": ("todos", "before"),
    "after-release": ("todos", "after"),
    "before-outbox": ("deliveries", "before"),
    "after-outbox": ("deliveries", "after"),
    "before-linking": ("issue_links", "before"),
    "after-linking": ("issue_links", "after"),
    "before-planning": ("exchanges", "before"),
    "after-planning": ("exchanges", "after"),
    "before-checkpoint": ("operation_outputs", "before"),
}
REQUESTS = {  # a request to a tracker, and whether it takes effect before the kill
    "issue-accepted": ("create", True),
    "issue-on-its-way": ("create", False),
    "update-accepted": ("update", True),
    "update-on-its-way": ("update", False),
}
CLOCK_ERRORS = {  # how far the bot's clock jumps from everybody else's
    "clock-ahead": timedelta(hours=30),
    "clock-behind": timedelta(hours=-30),
    "clock-years-ahead": timedelta(days=3652),
}
OUTAGES = ("database-down", "database-back")

MOMENTS = (*CALLS, *COMMITS, *REQUESTS, *CLOCK_ERRORS, *OUTAGES, "model-reading", "starting", "random")
TRACKER_MOMENTS = (*REQUESTS, "before-linking", "after-linking")
ONLY_WITH_ALL = (*CLOCK_ERRORS, *OUTAGES, "before-planning", "after-planning")
