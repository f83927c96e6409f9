"""Reads what the planner and the replanner write."""

import json
from typing import Any, Literal

from pydantic import BaseModel, ConfigDict, Field, ValidationError

from agent.model.replies import json_in
from domain.errors import WeekloopError
from domain.excerpts import shortened_line
from domain.research import ResearchStep

MAX_CALLS = 6  # that one step may be given
MAX_WORDING = 200  # characters

Arguments = dict[str, Any]


class UnusableReplyError(WeekloopError):
    """A reply failed a check. The message is worded for the model, which may try again."""


class WrittenStep(BaseModel):
    model_config = ConfigDict(str_strip_whitespace=True)
    id: int = Field(ge=1, le=99)
    object: str = Field(min_length=1)
    tool: str
    expects: str = Field(min_length=1)
    done_when: str = Field(min_length=1)
    after: list[int] | None = None
    calls: list[Arguments] | None = Field(None, max_length=MAX_CALLS)

    def as_step(self) -> ResearchStep:
        object_, expects, done_when = (
            shortened_line(text, MAX_WORDING) for text in (self.object, self.expects, self.done_when)
        )
        after, calls = tuple(self.after or ()), as_json(self.calls or [])
        return ResearchStep(self.id, object_, self.tool, expects, done_when, after, calls)


class PlannerReply(BaseModel):
    decision: Literal["keep", "revise", "finish"] = "revise"  # the first plan is a revision of none
    why: str = ""
    steps: list[WrittenStep] | None = None
    calls: dict[int, list[Arguments]] | None = None  # by step, for those that are kept
    answer: str = ""


def read_reply(text: str) -> PlannerReply:
    """Raises UnusableReplyError. Plain sentences are the answer, and so finish the plan."""
    written = json_in(text)
    if written is None and '{"' not in "".join(text.split()):
        return PlannerReply(decision="finish", answer=text)
    if not isinstance(written, dict):
        raise UnusableReplyError("Reply with one whole JSON object, in the form given. Keep it short.")
    try:
        return PlannerReply.model_validate(written)
    except ValidationError as error:
        problems = (f"{'.'.join(map(str, each['loc']))[:40]}: {each['msg']}." for each in error.errors()[:3])
        raise UnusableReplyError(" ".join(problems)) from None


def as_json(calls: list[Arguments]) -> tuple[str, ...]:
    if len(calls) > MAX_CALLS:
        raise UnusableReplyError(f"A step takes at most {MAX_CALLS} calls.")
    return tuple(json.dumps(arguments, ensure_ascii=False) for arguments in calls)
