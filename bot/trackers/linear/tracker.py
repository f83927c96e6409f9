"""One team of Linear as a Tracker."""

from collections.abc import Collection, Iterator, Sequence
from datetime import UTC, datetime, timedelta

from bot.trackers.linear import queries
from bot.trackers.linear.api import InvalidInputError, IssueExistsError, Json, LinearApi, NoSuchIssueError
from bot.trackers.linear.issues import ACCOUNT_PREFIX, changed_at, input_of, issue_of, state_id, unless_trashed
from bot.trackers.linear.text import description_of
from domain.errors import RefusedError, UnconfirmedError
from domain.todos import Status
from domain.trackers import Issue, IssueFields, IssueUpdates, Member, NewIssue, Project, SyncedField

OVERLAP = timedelta(minutes=5)  # for changes that a list shows late


class LinearTracker:
    creates_once = True  # the marker is the issue's id, which Linear does not give out twice

    def __init__(self, api: LinearApi, team_key: str) -> None:
        self._api, self._team_key = api, team_key

    def project(self) -> Project:
        team = self._team()
        return Project(team["key"], team["name"])

    def projects(self) -> list[Project]:
        return [Project(team["key"], team["name"]) for team in self._all(queries.TEAMS)]

    def members(self) -> list[Member]:
        """The workspace's people, who need not have joined a team to be given its issues."""
        return [
            Member(ACCOUNT_PREFIX + user["id"], user["name"], user["displayName"], user["email"])
            for user in self._all(queries.USERS)
            if user["active"] and not user["app"]
        ]

    def create(self, issue: NewIssue) -> Issue:
        team = self._team()
        values = input_of(issue.fields, ("title", "assignee", "due")) | {
            "id": issue.marker,
            "teamId": team["id"],
            "stateId": state_id(team, Status.OPEN),  # or approved work would land in Backlog or Triage
            "description": description_of(issue),
        }
        try:
            return self._write(queries.CREATE, values)
        except IssueExistsError:
            if node := self._node(issue.marker):
                return issue_of(node)
            raise RefusedError("Linear has this issue already, but the API key cannot see it any more.") from None

    def find_created(self, marker: str, since: datetime) -> Issue | None:
        """An issue in the trash counts, since it was created."""
        node = self._node(marker)
        return issue_of(node) if node else None

    def look_up(self, key: str) -> Issue | None:
        try:
            return unless_trashed(self._node(key.upper()))
        except InvalidInputError:  # not a key
            return None

    def get(self, issue_id: str) -> Issue | None:
        if (node := self._node(issue_id)) is None:
            self._team()  # raises if it is the access that has gone
        return unless_trashed(node)

    def update(self, issue: Issue, fields: IssueFields, changed: Collection[SyncedField]) -> Issue:
        values = input_of(fields, changed)
        if "status" in changed and fields.status is not issue.fields.status:
            # States belong to a team, and the issue may be in another than ours.
            team = self._api.call(queries.ISSUE_STATES, id=issue.id)["issue"]["team"]
            values["stateId"] = state_id(team, fields.status)
        return self._write(queries.UPDATE, values, id=issue.id) if values else issue

    def updates(self, cursor: str | None, since: datetime) -> IssueUpdates:
        """The cursor is the time of the newest change seen, by Linear's clock.

        Everything after it is read, but only the newest page of the overlap: a bulk edit that stays the newest change
        would otherwise be read whole at every poll.
        """
        seen = datetime.fromisoformat(cursor) if cursor else since - OVERLAP
        nodes = [node for page in self._changed({"gt": _timestamp(seen)}) for node in page]
        if cursor:
            nodes += next(self._changed({"gte": _timestamp(seen - OVERLAP), "lte": _timestamp(seen)}))
        latest = {node["id"]: node for node in sorted(nodes, key=changed_at)}.values()
        return IssueUpdates(
            issues=[issue_of(node) for node in latest if not node["trashed"]],
            cursor=_timestamp(max([seen, *map(changed_at, latest)])),
            deleted=[node["id"] for node in latest if node["trashed"]],
        )

    def recheck(self, issue_ids: Sequence[str]) -> dict[str, Issue | None]:
        """An issue that the list omits is asked for by itself, since the list may only be lagging."""
        if not (batch := list(issue_ids[: queries.PAGE_SIZE])):
            return {}
        listed = {node["id"]: node for node in next(self._issues({"id": {"in": batch}}))}
        return {issue_id: unless_trashed(listed.get(issue_id) or self._node(issue_id)) for issue_id in batch}

    def close(self) -> None:
        self._api.close()

    def _team(self) -> Json:
        return self._team_in(self._api.call(queries.TEAM, team=self._team_key))

    def _team_in(self, data: Json) -> Json:
        match data["teams"]["nodes"]:
            case [dict(team)]:
                return team
        raise RefusedError(
            f"The API key sees no Linear team with the key {self._team_key}. Check `project`, and the key's access."
        )

    def _all(self, document: str) -> list[Json]:
        return [node for data in self._api.pages(document) for node in data["page"]["nodes"]]

    def _node(self, id_or_key: str) -> Json | None:
        try:
            return dict(self._api.call(queries.ISSUE, id=id_or_key)["issue"])
        except NoSuchIssueError:
            return None

    def _issues(self, wanted: Json) -> Iterator[list[Json]]:
        for data in self._api.pages(queries.ISSUES, team=self._team_key, filter=wanted):
            self._team_in(data)
            yield data["page"]["nodes"]

    def _changed(self, period: Json) -> Iterator[list[Json]]:
        own_team = {"key": {"eqIgnoreCase": self._team_key}}
        return self._issues({"and": [{"team": own_team}, {"or": [{"updatedAt": period}, {"archivedAt": period}]}]})

    def _write(self, document: str, values: Json, **variables: object) -> Issue:
        """One assignee who has left makes Linear refuse the whole write, so the rest is then sent without them."""
        try:
            written = self._api.call(document, input=values, **variables)["written"]
        except InvalidInputError:
            if not values.get("assigneeId"):
                raise
            return self._write(document, {key: values[key] for key in values if key != "assigneeId"}, **variables)
        if not (written["success"] and written["issue"]):
            raise UnconfirmedError("Linear did not confirm the change.")
        return issue_of(written["issue"])


def _timestamp(time: datetime) -> str:
    return time.astimezone(UTC).isoformat(timespec="milliseconds").replace("+00:00", "Z")
