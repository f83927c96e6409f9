"""The issues that `weekloop sync` offers to create: for todos that no card has sent, and for those that still wait."""

from dataclasses import dataclass

from domain.issue_links import IssueLink, LinkState, is_wanted
from domain.todos import Todo
from domain.trackers import TrackerSettings
from pipelines.core.app import TERMINAL, TeamTransaction
from pipelines.todos import issue_sync
from pipelines.tracker import public_projects
from pipelines.tracker.sync_pass import state_of
from storage import issue_links, todos


@dataclass(frozen=True, slots=True)
class Backlog:
    tracker: TrackerSettings
    todos: tuple[Todo, ...]
    is_public: bool
    renamed: tuple[Todo, ...] = ()  # whose new titles are held back from a public project


def backlog(tx: TeamTransaction, tracker: TrackerSettings, *, creates_once: bool) -> Backlog:
    """An unconfirmed attempt is offered again only where repeating it can make no second issue."""
    unsent = (LinkState.TO_CREATE, *((LinkState.CREATING, LinkState.UNCERTAIN) if creates_once else ()))

    def is_offered(todo: Todo, link: IssueLink | None) -> bool:
        return link.state in unsent if link else is_wanted(tracker, todo)

    still_open = todos.still_open(tx.session, tx.team.name)
    links = issue_links.by_todo(tx.session, tx.team.name, (todo.id for todo in still_open))
    offered = sorted((todo for todo in still_open if is_offered(todo, links.get(todo.id))), key=lambda t: t.number)
    state = state_of(tx, tracker)
    renamed = public_projects.renamed(tx) if state.awaits_consent else ()
    return Backlog(tracker, tuple(offered), state.is_public, tuple(renamed))


def approve(tx: TeamTransaction, shown: Backlog) -> None:
    """Have the previewed issues created. A todo that was renamed, closed or kept out meanwhile is left out."""
    current = {todo.id: todo.title for todo in backlog(tx, shown.tracker, creates_once=False).todos}
    for todo in (todo for todo in shown.todos if current.get(todo.id) == todo.title):
        issue_sync.request_creation(tx, shown.tracker, todo.id)
        tx.audit(TERMINAL, "issue_approved", todo=todo.number)
    if shown.is_public and state_of(tx, shown.tracker).awaits_consent:
        public_projects.answer(tx, shown.tracker, TERMINAL, sends=True)
