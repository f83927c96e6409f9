"""Finds out which type of issue to create in a project, and which fields that type takes."""

from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass

from bot.trackers.jira.api import JiraApi, Json
from domain.errors import RefusedError

_FILLED = {"project", "issuetype", "summary", "description", "assignee", "duedate", "reporter", "labels"}
_TASK_NAMES = {"task", "任务", "任務", "aufgabe", "tâche", "tarea", "tarefa", "タスク", "작업", "задача"}


@dataclass(frozen=True, slots=True)
class CreateScreen:
    type_id: str
    fields: Mapping[str, Json]  # by id; sending any other fails the whole request

    @property
    def required(self) -> set[str]:
        return {field_id for field_id, field in self.fields.items() if _needs_value(field)}

    @property
    def project_name(self) -> str | None:
        projects: list[dict[str, str]] = self.fields.get("project", {}).get("allowedValues") or [{}]
        return projects[0].get("name")


def create_screen(api: JiraApi, project_path: str) -> CreateScreen:
    """The screen of the type Task, or else of the first ordinary type that requires nothing that a todo lacks."""
    path = f"/issue/createmeta/{project_path}/issuetypes"
    lacking: list[str] = []
    for issue_type in _candidates(api.listed(path, "issueTypes")):
        fields = {field["fieldId"]: field for field in api.listed(f"{path}/{issue_type['id']}", "fields")}
        if not (names := unfillable(fields, _FILLED)):
            return CreateScreen(issue_type["id"], fields)
        lacking = lacking or names
    if lacking:
        raise RefusedError(
            f"New issues in the Jira project {project_path} must have “{'”, “'.join(lacking)}”, which Weekloop "
            "cannot fill in. Ask a Jira admin to make that optional, or to give it a default."
        )
    api.check_token()
    raise RefusedError(f"The account of JIRA_EMAIL needs the permission Create Issues in {project_path}.")


def unfillable(fields: Mapping[str, Json], filled: Collection[str]) -> list[str]:
    """The names of a screen's required fields, other than those that can be filled."""
    return [field["name"] for field_id, field in fields.items() if _needs_value(field) and field_id not in filled]


def _needs_value(field: Json) -> bool:
    return bool(field.get("required")) and not field.get("hasDefaultValue")


def _candidates(issue_types: Iterable[Json]) -> list[Json]:
    ordinary = (kind for kind in issue_types if not kind.get("subtask") and not kind.get("hierarchyLevel"))
    return sorted(ordinary, key=lambda kind: kind.get("untranslatedName", kind["name"]).lower() not in _TASK_NAMES)
