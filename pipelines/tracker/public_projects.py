"""Holds back new issues and new titles from a public project until an approver, told that it is public, has agreed."""

from functools import partial

from domain.issue_links import LinkState
from domain.todos import Todo
from domain.trackers import TrackerSettings
from pipelines.cards.issue_questions import public_project_card
from pipelines.core import alert_posts
from pipelines.core.app import TeamTransaction
from pipelines.todos import issue_operations, issue_sync
from pipelines.tracker.sync_pass import SyncPass, state_of, update_state
from storage import issue_links, todos


def read_project(run: SyncPass) -> None:
    """Ask the tracker, since a repository can be made public at any time."""
    project = run.tracker.project()
    with run.transaction() as tx:
        update_state(tx, run.settings, project=project)


def may_send(run: SyncPass, *, has_new_issues: bool) -> bool:
    """Whether issues may be created now. While some are held back, the review chat is asked about them."""
    with run.transaction(write=False) as tx:
        has_text_to_send = has_new_issues or bool(renamed(tx))
    if has_text_to_send:
        read_project(run)
    state = run.state()
    if not state.awaits_consent and not state.question and state.is_public == state.public_accepted:
        return True
    with run.transaction() as tx:
        state = state_of(tx, run.settings)
        held = _waiting(tx) if state.awaits_consent else []
        question = (state.question or f"public:{tx.now.isoformat()}") if held else ""
        if held:
            alert_posts.keep_asking(tx, question, partial(public_project_card, tx.view, run.settings, held))
        else:
            alert_posts.settle(tx, state.question, tx.say("public_settled", project=run.settings.project))
        update_state(tx, run.settings, question=question, public_accepted=state.public_accepted and state.is_public)
        return not state.awaits_consent


def answer(tx: TeamTransaction, settings: TrackerSettings, actor: str, *, sends: bool) -> None:
    """Send the todos that are held back, and all later ones, or else keep those that are held back out."""
    act = "public_accepted" if sends else "public_declined"
    text = tx.say(act, name=tx.view.actor(actor), project=settings.project)
    alert_posts.settle(tx, state_of(tx, settings).question, text)
    update_state(tx, settings, question="", public_accepted=sends)
    tx.audit(actor, act)
    if sends:
        issue_sync.queue_sync(tx)
    else:
        for todo in todos.by_id(tx.session, tx.team.name, _waiting(tx)).values():
            issue_operations.unlink(tx, settings, todo, actor)


def renamed(tx: TeamTransaction) -> list[Todo]:
    """The linked todos whose title has not been sent to their issue."""
    links = [link for link in issue_links.pending(tx.session, tx.team.name) if link.state is LinkState.LINKED]
    ledger = todos.by_id(tx.session, tx.team.name, (link.todo for link in links))
    return [ledger[link.todo] for link in links if ledger[link.todo].title != link.base.ours.title]


def _waiting(tx: TeamTransaction) -> list[str]:
    ids = [link.todo for link in issue_links.in_state(tx.session, tx.team.name, LinkState.TO_CREATE)]
    ledger = todos.by_id(tx.session, tx.team.name, ids)
    return [todo for todo in ids if ledger[todo].is_open] + [todo.id for todo in renamed(tx)]
