"""What an approver can answer, in chat or at the terminal, about an issue that may or may not have been created."""

from dataclasses import replace
from typing import Literal

from domain.issue_links import IssueLink, LinkState
from domain.todos import todo_number
from pipelines.core import alert_posts
from pipelines.core.app import TeamTransaction
from pipelines.todos import issue_sync, ledger
from storage import issue_links

Answer = Literal["issue_is_there", "issue_create", "issue_leave_out"]

NEXT_STATE: dict[Answer, LinkState] = {
    "issue_is_there": LinkState.UNSEEN,
    "issue_create": LinkState.TO_CREATE,
    "issue_leave_out": LinkState.UNLINKED,
}


def apply_answer(tx: TeamTransaction, link: IssueLink, answer: Answer, actor: str) -> str:
    """Return the words that replace the question. The link keeps its marker, so a first issue can still be found."""
    if issue_links.get(tx.session, tx.team.name, link.todo) != link:
        raise tx.decline("already_settled")
    text = tx.say(f"{answer}_answered", name=tx.view.actor(actor), todo=link.todo, tracker=link.tracker.title)
    alert_posts.settle(tx, link.question, text)
    if answer == "issue_leave_out":
        ledger.set_issue(tx, link.todo, None, to_tracker=False)
    issue_sync.request(tx, replace(link, state=NEXT_STATE[answer], question="", problem="", retry_at=None))
    tx.audit(actor, answer, todo=todo_number(link.todo))
    return text
