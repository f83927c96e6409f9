"""Adapts the links when the config names another project or tracker, or gives people other accounts in it."""

from collections.abc import Collection
from dataclasses import replace

from domain.issue_links import IssueLink, LinkState
from domain.todos import Todo
from domain.trackers import TrackerSettings
from pipelines.core.app import TeamTransaction
from pipelines.todos import issue_sync, ledger
from pipelines.tracker.sync_pass import SyncPass, state_of, tell, update_state
from storage import issue_links, todos

IN_USE = tuple(state for state in LinkState if state is not LinkState.UNLINKED)
PROBES = 3  # issues to try at a new address, in case the first have been deleted


def follow_config(run: SyncPass) -> None:
    with run.transaction(write=False) as tx:
        known, accounts = state_of(tx, run.settings).accounts, tx.roster.tracker_accounts
    if known == accounts:  # never so for another project, whose state starts with None
        return
    former = _former_address(run)
    added = () if known is None else accounts.keys() - known.keys()
    with run.transaction() as tx:
        links = issue_links.in_state(tx.session, run.team, *IN_USE)
        by_id, stopped = todos.by_id(tx.session, run.team, (link.todo for link in links)), 0
        for old in links:
            is_readdressed = former and former.is_same_service(old.tracker)
            link = replace(old, tracker=replace(old.tracker, url=run.settings.url)) if is_readdressed else old
            link = _adapt_to_accounts(tx, _adapt_to_settings(link, run.settings), by_id[link.todo], added)
            if link != old:
                if link.state is LinkState.UNLINKED:
                    issue_sync.withdraw_question(tx, old)
                _store(tx, link, by_id[link.todo])
                stopped += link.state in (LinkState.SUSPENDED, LinkState.UNLINKED)
        if stopped:
            tell(tx, "tracker_changed", n=stopped)
        update_state(tx, run.settings, accounts=accounts)


def _former_address(run: SyncPass) -> TrackerSettings | None:
    """The earlier settings, if only the API's address has changed: the new one shows the same issues."""
    links = run.links(LinkState.LINKED, LinkState.SUSPENDED)
    same_kind = [link for link in links if link.tracker.kind == run.settings.kind]
    for link in [link for link in same_kind if not link.tracker.is_same_service(run.settings)][-PROBES:]:
        with run.transaction(write=False) as tx:
            shown = todos.get_one(tx.session, run.team, link.todo).issue
        if shown and (issue := run.tracker.get(link.issue_id)) and issue.url.lower() == shown.url.lower():
            return link.tracker
    return None


def _adapt_to_settings(link: IssueLink, settings: TrackerSettings) -> IssueLink:
    """Issues are followed wherever the token reaches. A new one is created only where its approver was told."""
    is_reachable = link.tracker.is_same_service(settings)
    match link.state:
        case LinkState.LINKED:
            return link if is_reachable else replace(link, state=LinkState.SUSPENDED)
        case LinkState.SUSPENDED:
            return replace(link.with_news(), state=LinkState.LINKED) if is_reachable else link
        case LinkState.TO_LOOK_UP | LinkState.DELETED if is_reachable:
            return link
    return link if link.tracker.is_same_project(settings) else IssueLink(link.todo, LinkState.UNLINKED, link.tracker)


def _adapt_to_accounts(tx: TeamTransaction, link: IssueLink, todo: Todo, added: Collection[str]) -> IssueLink:
    """An owner who now has an account is assigned, and an assignee who is now known becomes the owner."""
    if link.state is not LinkState.LINKED or not todo.is_open:
        return link
    if link.base.theirs.assignee in added:
        return replace(link.with_news(), theirs=replace(link.base.theirs, assignee=None))
    assignee = issue_sync.fields_of(tx, link.tracker, todo).assignee
    return link.with_news() if assignee and assignee != link.base.ours.assignee else link


def _store(tx: TeamTransaction, link: IssueLink, todo: Todo) -> None:
    if link.state is LinkState.UNLINKED:  # nobody has kept it out, so `weekloop sync` may offer it
        issue_links.remove(tx.session, tx.team.name, link.todo)
        ledger.set_issue(tx, todo.id, None)
        return
    issue_links.save(tx.session, tx.team.name, link)
    if link.state is LinkState.SUSPENDED and todo.issue:
        ledger.set_issue(tx, todo.id, replace(todo.issue, state=""))
