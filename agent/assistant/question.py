"""A request to the assistant, with all that the model is told before it looks anything up."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass

from domain.answers import ToolData
from domain.people import Person


@dataclass(frozen=True, slots=True)
class AssistantQuestion:
    text: str
    asker: str
    now: str  # "Monday 2026-03-09 09:00"
    earlier: Sequence[str] = ()  # what was said before in the thread, oldest first
    broken_plan: str = ""  # set when failed steps are to be replaced
    known: Sequence[ToolData] = ()  # found before the loop began, and citable like a tool's result
    instruction: str = ""  # more for the system prompt, when the model is to plan or to do only one step
    assignment: str = ""  # that step, or where the plan stands
    tools: Collection[str] | None = None  # the names of those on offer, if not all
    preferences: Sequence[str] = ()  # the strongest first
    people: Sequence[Person] = ()  # the team, whose names in an answer are checked
    has_files: bool = False  # what they say ends `earlier`
