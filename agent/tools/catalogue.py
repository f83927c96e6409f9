"""The tools. A class's docstring is the description that the model reads, and its fields are the arguments."""

import inspect
import json
from collections.abc import Mapping
from typing import Any, ClassVar, Literal

from pydantic import BaseModel, ConfigDict, Field, ValidationError
from pydantic.json_schema import SkipJsonSchema

from domain.answers import ErrorCode, ToolError
from domain.models import ToolCall, ToolSpec

MAX_TODOS = 12  # in one step
HERE = "here"  # names the request's own chat or thread

# A todo's editable fields, less the owner and the date, which have actions of their own.
EditedField = Literal[
    "title", "co_owners", "by_each", "blocker", "due_time", "repeats", "urgent", "requester", "links", "note"
]


class Tool(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True, strict=True, str_strip_whitespace=True, str_max_length=300)
    name: ClassVar[str]
    kind: ClassVar[Literal["lookup", "search", "draft"]]


class FindTodos(Tool):
    """Lists todos with id, owner and date. Only done, cancelled, closed and any list closed ones.
    not_found: none that the asker may see."""

    name, kind = "find_todos", "lookup"
    words: str = Field("", description="of the title, or ids")
    owner: str = Field("", description='a name, or "me"')
    status: Literal[
        "open", "overdue", "blocked", "slipped", "unowned", "undated", "urgent", "done", "cancelled", "closed", "any"
    ] = "open"
    chat: str = ""
    since: str = Field("", description="YYYY-MM-DD, of the deadline or of closing")
    until: str = ""


class ReadHistory(Tool):
    """Tells who changed todos, when, from what, and what was said. Good for why one slipped or is blocked."""

    name, kind = "read_history", "lookup"
    todos: list[str] = Field(min_length=1, max_length=MAX_TODOS, description="ids")


class Recap(Tool):
    """Sums up what was done and decided, by default in the latest week, and what is open now."""

    name, kind = "recap", "lookup"
    since: str = Field("", description="YYYY-MM-DD")
    until: str = ""


class SearchMessages(Tool):
    """Finds what was said in chat; without words, the latest. Good for decisions and reasons.
    not_found: try other words, or the chat's other language."""

    name, kind = "search_messages", "search"
    words: str = Field("", description="up to three keywords")
    speaker: str = ""
    chat: str = ""
    since: str = Field("", description="YYYY-MM-DD")
    until: str = ""


class ReadThread(Tool):
    """Reads a message's whole thread."""

    name, kind = "read_thread", "search"
    message: str = Field(min_length=1, description=f'a ref such as S3, or "{HERE}"')


class Recall(Tool):
    """Reads what the team has taught you: nicknames, who looks after what, preferences, topic summaries.
    not_found: nothing on this."""

    name, kind = "recall", "lookup"
    about: str = Field(min_length=1)


class ProposeChange(Tool):
    """Adds one step to the plan that the asker will confirm. Changes nothing yet.
    refused: the asker may not, so tell them why."""

    name, kind = "propose_change", "draft"
    action: Literal["complete", "cancel", "reopen", "move", "assign", "create", "edit"]
    todos: list[str] = Field([], max_length=MAX_TODOS, description="ids; none for create")
    owner: str = Field("", description='for assign and create: a name, "me" or "nobody"')
    due: str = Field("", description='for move and create: "Friday" as the asker said it, YYYY-MM-DD, or "none"')
    title: str = Field("", description="for create")
    field: EditedField | SkipJsonSchema[None] = Field(None, description="for edit")
    value: str = Field("", description='for edit: replaces the old value; plain words, "yes", "no" or "none"')


class DraftDispatch(Tool):
    """Adds a last step that tells the owners' groups about todos, once an approver agrees.
    refused: a todo has no owner."""

    name, kind = "draft_dispatch", "draft"
    todos: list[str] = Field(min_length=1, max_length=MAX_TODOS)


class DraftNotice(Tool):
    """Adds a step that sends a group your own plain words, such as a nudge, once an approver agrees."""

    name, kind = "draft_notice", "draft"
    to: str = Field(min_length=1, description=f'ids of open todos for their owners, a person, a chat, or "{HERE}"')
    text: str = Field(min_length=1, description="300 characters at most")


class Remember(Tool):
    """Adds a step that stores a lasting fact or preference that the asker wants kept."""

    name, kind = "remember", "draft"
    text: str = Field(min_length=1, description="one sentence")


_LOOKUPS = (FindTodos, ReadHistory, Recap, SearchMessages, ReadThread, Recall)
_DRAFTS = (ProposeChange, DraftDispatch, DraftNotice, Remember)
TOOLS: Mapping[str, type[Tool]] = {tool.name: tool for tool in (*_LOOKUPS, *_DRAFTS)}


def specs() -> tuple[ToolSpec, ...]:
    return tuple(
        ToolSpec(name, " ".join(inspect.cleandoc(tool.__doc__ or "").split()), _parameters(tool))
        for name, tool in TOOLS.items()
    )


def read_call(call: ToolCall) -> Tool:
    """Validates a model's tool call. Raises ToolError, worded so that the model can correct the call."""
    if call.name not in TOOLS:
        raise ToolError(ErrorCode.UNKNOWN_TOOL, f"The tools are {', '.join(TOOLS)}.")
    try:
        given = {name: value for name, value in json.loads(call.arguments).items() if value is not None}
    except (ValueError, AttributeError, RecursionError):
        raise ToolError(ErrorCode.BAD_ARGUMENTS, "The arguments have to be one JSON object.") from None
    try:
        return TOOLS[call.name].model_validate(given)
    except ValidationError as error:
        problems = (f"{'.'.join(map(str, each['loc']))[:40]}: {each['msg']}" for each in error.errors()[:3])
        raise ToolError(ErrorCode.BAD_ARGUMENTS, "; ".join(problems)) from None


def _parameters(tool: type[Tool]) -> dict[str, Any]:
    """The tool's JSON schema, with only the keywords that every server knows. `read_call` checks the rest."""
    schema = tool.model_json_schema()
    properties = {
        name: {key: field[key] for key in ("type", "enum", "items", "description") if key in field}
        for name, field in schema["properties"].items()
    }
    return {"type": "object", "properties": properties, "required": schema.get("required", [])}
