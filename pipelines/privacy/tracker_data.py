"""Finds a person in what is stored about a team's tracker, and the issues there that an erasure cannot reach."""

from collections.abc import Collection
from dataclasses import asdict, dataclass, replace
from typing import Any

from domain.issue_links import UNCONFIRMED, IssueLink, LinkState
from domain.todos import QUOTING, Todo
from domain.trackers import IssueFields
from pipelines.core.app import App, TeamTransaction
from pipelines.privacy import persons
from pipelines.privacy.redaction import Redaction
from storage import issue_links, personal_data, todos
from storage.audit import AuditRow


@dataclass(frozen=True, slots=True)
class PersonsIssue:
    """An issue that may name a person or repeat their words."""

    team: str
    todo: Todo
    key: str  # empty if its creation was never confirmed
    url: str = ""


def issues_of(app: App, accounts: Collection[str]) -> list[PersonsIssue]:
    """In every team. Ask before an erasure, which removes the quotations that tie some of them to the person."""
    found = []
    for team in persons.teams_holding(app, accounts):
        with app.transaction(team, write=False) as tx:
            found += issues_in_team(tx, accounts)
    return found


def export(tx: TeamTransaction, accounts: Collection[str]) -> dict[str, Any]:
    state, theirs = issue_links.last_tracker_state(tx.session, tx.team.name), _tracker_accounts(tx, accounts)
    return {
        "tracker_profiles": [asdict(member) for member in (state.members if state else ()) if member.account in theirs],
        "issues": [
            {"todo": issue.todo.id, "key": issue.key or None, "url": issue.url or None}
            for issue in issues_in_team(tx, accounts)
        ],
    }


def erase(tx: TeamTransaction, accounts: Collection[str]) -> None:
    """Remove their profile in the tracker, and their account from the links that are no longer in use.

    A link in use keeps it, as its todo keeps its owner. The merge needs it, and the next poll would bring it back.
    """
    team, theirs = tx.team.name, _tracker_accounts(tx, accounts)
    if not theirs:
        return
    if state := issue_links.last_tracker_state(tx.session, team):
        kept = tuple(member for member in state.members if member.account not in theirs)
        issue_links.save_tracker_state(tx.session, team, replace(state, members=kept))

    def without_them(fields: IssueFields | None) -> IssueFields | None:
        return replace(fields, assignee=None) if fields and fields.assignee in theirs else fields

    for link in issue_links.in_state(tx.session, team, *LinkState):
        if link.state not in (LinkState.LINKED, *UNCONFIRMED) and _is_assigned(link, theirs):
            ours, others, sending = map(without_them, (link.ours, link.theirs, link.sending))
            issue_links.save(tx.session, team, replace(link, ours=ours, theirs=others, sending=sending))


def issues_in_team(tx: TeamTransaction, accounts: Collection[str]) -> list[PersonsIssue]:
    team, theirs = tx.team.name, _tracker_accounts(tx, accounts)
    links = {link.todo: link for link in issue_links.in_state(tx.session, team, *LinkState)}
    if not links:
        return []
    said = {
        row.event.key for row in personal_data.events_of(tx.session, team, accounts, persons.names_shown(tx, accounts))
    }
    is_theirs = Redaction(accounts, said, ()).is_theirs
    unlinked = personal_data.of_team(tx.session, AuditRow, team, AuditRow.act == "issue_unlinked")
    found = []
    for todo in todos.by_id(tx.session, team, links).values():
        is_named = any(account in accounts for account in (*todo.owners, todo.requester))
        is_quoted = any(is_theirs(cited) for name in QUOTING for cited in getattr(todo, name))
        if is_named or is_quoted or _is_assigned(links[todo.id], theirs):
            urls = {str(act.altered["issue"][0]): "" for act in unlinked if act.todo == todo.number}
            if todo.issue and not todo.issue.deleted:
                urls[todo.issue.key] = todo.issue.url
            found += [PersonsIssue(team, todo, key, url) for key, url in urls.items()]
            if links[todo.id].state in UNCONFIRMED:
                found.append(PersonsIssue(team, todo, key=""))
    return found


def _tracker_accounts(tx: TeamTransaction, accounts: Collection[str]) -> set[str]:
    """Also those that the sync matched under settings that are no longer in use."""
    state = issue_links.last_tracker_state(tx.session, tx.team.name)
    matched = {member for account, member in (state.matches if state else ()) if account in accounts}
    return matched.union(*(person.tracker_accounts for person in filter(None, map(tx.roster.get, accounts))))


def _is_assigned(link: IssueLink, accounts: Collection[str]) -> bool:
    return any(fields and fields.assignee in accounts for fields in (link.ours, link.theirs, link.sending))
