"""Words a todo's issue, and what approval would do in the tracker. A team without a tracker is shown none of it."""

from collections.abc import Iterator

from domain.cards import Line, Span
from domain.changes import Change
from domain.excerpts import shortened_line
from domain.issue_links import creates_issue
from domain.proposals import Proposal, ProposalState
from domain.todos import IssueRef, Todo
from domain.trackers import TrackerSettings
from pipelines.cards.view import MAX_NAME, View, dotted


def issue_line(view: View, todo: Todo) -> Line:
    """The key, which links to the issue, and its state. Empty for a todo without one."""
    if (issue := todo.issue) is None:
        return ()
    return Span(issue.key, url=None if issue.deleted else issue.url or None), Span(f" · {issue_state(view, issue)}")


def issue_suffix(view: View, todo: Todo) -> Line:
    """The same, for the end of a line of facts."""
    return (Span(" · "), *issue_line(view, todo)) if todo.issue else ()


def issue_state(view: View, issue: IssueRef) -> str:
    if issue.deleted:
        return view.say("issue_is_deleted")
    return shortened_line(issue.state, MAX_NAME) or view.say("issue_to_be_linked")


def example_values(tracker: TrackerSettings) -> dict[str, str]:
    """What the messages that teach a command need to know of a tracker."""
    return {"tracker": tracker.title, "key": "#431" if tracker.kind == "github" else f"{tracker.project}-431"}


def tracker_of(view: View, proposal: Proposal) -> TrackerSettings | None:
    """The tracker that a waiting proposal is about. An export's todos reach it later, through `weekloop sync`."""
    if proposal.state is not ProposalState.WAITING:
        return None
    if not proposal.live:
        return view.team.tracker
    return proposal.issue_destination.tracker if proposal.issue_destination else None


def issue_fact(view: View, proposal: Proposal, change: Change, *, always: bool = False) -> str | None:
    """Whether a change brings a new issue. Unless `always` is set, nothing where the team's own rule decides that."""
    if (tracker := tracker_of(view, proposal)) is None:
        return None
    todo = change.after
    if not creates_issue(tracker, change):
        if todo.issue or not is_choosable(tracker, change) or (tracker.only_picked and not always):
            return None
        lacks_account = always and _is_unassigned(view, tracker, todo)  # to be known before it is picked
        account = view.say("issue_no_account", tracker=tracker.title, name=view.owner(todo.owner))
        return dotted([view.say("issue_none"), account if lacks_account else None])
    if _is_unassigned(view, tracker, todo):
        return view.say("issue_unassigned", tracker=tracker.title, name=view.owner(todo.owner))
    return view.say("issue_new", tracker=tracker.title) if always or todo.to_tracker else None


def what_is_sent(view: View, proposal: Proposal) -> Iterator[str]:
    """The sentences that tell an approver what would be created where."""
    if (tracker := tracker_of(view, proposal)) is None:
        return
    if created := [change.after for change in proposal.approvable if creates_issue(tracker, change)]:
        place = _place_name(view, proposal, tracker)
        yield view.say("issues_created" if proposal.live else "issues_left_to_sync", n=len(created), place=place)
        if tracker.quotations:
            yield view.say("issues_quote", n=len(created))
        if unassigned := sum(_is_unassigned(view, tracker, todo) for todo in created):
            yield view.say("issues_unassigned", n=unassigned)
    if linked := sum(change.links_issue for change in proposal.approvable):
        yield view.say("issues_linked", n=linked)
    if not created and any(is_choosable(tracker, change) and not change.after.issue for change in proposal.kept):
        key = "issues_none_picked" if tracker.only_picked else "issues_none"
        yield view.say(key, place=_place_name(view, proposal, tracker))


def _place_name(view: View, proposal: Proposal, tracker: TrackerSettings) -> str:
    """Where issues would be created, with a warning if anybody can read them."""
    is_public = proposal.issue_destination and proposal.issue_destination.is_public
    return view.say(
        "issue_place_public" if is_public else "issue_place", tracker=tracker.title, project=tracker.project
    )


def is_choosable(tracker: TrackerSettings, change: Change) -> bool:
    """Whether the reviewer may still decide about this change's issue."""
    return change.links_issue or creates_issue(tracker, change) or (change.before is None and change.after.is_open)


def _is_unassigned(view: View, tracker: TrackerSettings, todo: Todo) -> bool:
    """Whether the todo has an owner, and its issue would have none for want of an account."""
    owners = () if todo.by_each else [view.roster.get(owner) for owner in todo.owners]
    return bool(owners) and not any(person and person.tracker_account(tracker.kind) for person in owners)
