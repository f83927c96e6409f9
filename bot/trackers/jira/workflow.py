"""Closes, cancels and reopens issues. A status changes only by a transition that the current one offers."""

from dataclasses import dataclass

from agent.language.given_up import means_given_up, means_not_wanted
from bot.trackers.jira.api import JiraApi, Json
from bot.trackers.jira.screens import unfillable
from domain.errors import RefusedError
from domain.todos import Status
from domain.trackers import Issue

MAX_STEPS = 5

_WANTED = {Status.OPEN: "reopen", Status.DONE: "close", Status.CANCELLED: "cancel"}


def status_of(status: Json, resolution: Json | None) -> Status:
    """Jira counts cancelled work as done, and may leave the resolution on an issue that was reopened."""
    if status["statusCategory"]["key"] != "done":
        return Status.OPEN
    names = (status["name"], resolution["name"] if resolution else "")
    return Status.CANCELLED if any(map(means_given_up, names)) else Status.DONE


@dataclass(frozen=True, slots=True)
class Transition:
    id: str
    to: Json  # a status
    resolution: Json | None
    lacking: list[str]  # the names of required fields that cannot be filled

    @property
    def outcome(self) -> Status:
        return status_of(self.to, self.resolution)

    @property
    def category(self) -> str:
        return str(self.to["statusCategory"]["key"])


def change_status(api: JiraApi, issue: Issue, wanted: Status) -> None:
    """Take the best transition, going through open statuses if none leads straight there.

    Only an admin can see the whole workflow, so the way is found by walking it. After a dead end the issue is put
    back, where a transition allows that.
    """
    path, visited = f"/issue/{issue.id}/transitions", [issue.state]
    while True:
        offered = [_transition(one, wanted) for one in api.get(path, expand="transitions.fields")["transitions"]]
        usable = [one for one in offered if not one.lacking]
        if last := _best(usable, wanted):
            return _take(api, path, last)
        blocked = _best(offered, wanted)
        onward = [one for one in usable if one.outcome is Status.OPEN and one.to["name"] not in visited]
        if blocked or not onward or len(visited) >= MAX_STEPS:
            break
        step = min(onward, key=lambda one: one.category != "indeterminate")
        _take(api, path, step)
        visited.append(step.to["name"])
    if len(visited) > 1 and (back := next((one for one in usable if one.to["name"] == issue.state), None)):
        _take(api, path, back)
    if not offered:
        api.check_token()
    raise RefusedError(_advice(issue, wanted, blocked))


def _transition(offered: Json, wanted: Status) -> Transition:
    fields = offered.get("fields") or {}
    field = fields.get("resolution", {})  # sending one that is not listed fails
    resolves = offered["to"]["statusCategory"]["key"] == "done" or field.get("required")
    allowed = field.get("allowedValues", ()) if resolves else ()
    resolution = min(allowed, key=lambda one: _rank(one["name"], wanted), default=None)
    lacking = unfillable(fields, ["resolution"] if resolution else [])
    return Transition(offered["id"], offered["to"], resolution, lacking)


def _best(transitions: list[Transition], wanted: Status) -> Transition | None:
    fitting = [one for one in transitions if one.outcome is wanted]
    if not fitting and wanted is Status.CANCELLED:  # many workflows have only one way to close
        fitting = [one for one in transitions if one.outcome is Status.DONE]
    return min(fitting, key=lambda one: (one.category != "new", _rank(one.to["name"], wanted)), default=None)


def _rank(name: str, wanted: Status) -> int:
    """Ranks a status or a resolution, 0 being best. To cancel, "Won't Do" beats "Duplicate", which beats "Done"."""
    if wanted is not Status.CANCELLED:
        return int(means_given_up(name))
    return 0 if means_not_wanted(name) else 1 if means_given_up(name) else 2


def _take(api: JiraApi, path: str, transition: Transition) -> None:
    fields = {"fields": {"resolution": {"id": transition.resolution["id"]}}} if transition.resolution else {}
    api.write("POST", path, {"transition": {"id": transition.id}, **fields})


def _advice(issue: Issue, wanted: Status, blocked: Transition | None) -> str:
    if blocked:
        return f"To {_WANTED[wanted]} {issue.key}, Jira asks for “{'”, “'.join(blocked.lacking)}”. Do it in Jira."
    return (
        f"Jira offers no way to {_WANTED[wanted]} {issue.key} from “{issue.state}”. Do it in Jira, and check that "
        "the account of JIRA_EMAIL has the permissions Transition Issues and Resolve Issues."
    )
