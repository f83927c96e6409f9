"""A question as it was read without a model: what kind of answer is wanted, and about what."""

from dataclasses import dataclass, field
from enum import StrEnum

from domain.todo_filter import Period, TodoFilter


class Intent(StrEnum):
    TODOS = "todos"  # which, how many, when, or how one stands
    WHO = "who"
    WHY = "why"
    NEWS = "news"  # what was closed, raised and decided
    SAID = "said"
    DECIDED = "decided"
    AWAY = "away"
    OVERVIEW = "overview"
    RECAP = "recap"
    HELP = "help"
    ORDER = "order"  # no question: it asks for something to be done
    UNKNOWN = "unknown"


ABOUT_TODOS = (Intent.TODOS, Intent.WHO, Intent.WHY)


@dataclass(frozen=True, slots=True)
class Question:
    intent: Intent
    wanted: TodoFilter = field(default_factory=TodoFilter)  # its owners are also who spoke, or is away
    subject: str = ""  # the words that are left over, which may name a todo
    todos: tuple[str, ...] = ()  # named by id
    period: Period | None = None  # of news, messages, decisions or absences
    oldest_first: bool = False
    about_asker: bool = False
    stands_alone: bool = False  # it would still be a question about the work without its subject
    subject_chat: str | None = None  # a chat that the subject names too, as in "the launch tasks"
    is_sure: bool = False  # every word was known as it was typed, and had its place in the reading
