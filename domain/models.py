"""The interface to a language model: a list of messages goes in, and one reply comes out."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, Literal, Protocol

from domain.errors import WeekloopError
from domain.traces import Usage

JsonSchema = Mapping[str, Any]


@dataclass(frozen=True, slots=True)
class ToolCall:
    id: str
    name: str
    arguments: str  # JSON as the model wrote it, so possibly not JSON
    # JSON objects that the server sent with the call and with its message, and wants back: its thinking, or a signature
    call_fields: str = "{}"
    message_fields: str = "{}"


@dataclass(frozen=True, slots=True)
class ToolSpec:
    name: str
    description: str
    parameters: JsonSchema


@dataclass(frozen=True, slots=True)
class Turn:
    role: Literal["system", "user", "assistant", "tool"]
    text: str
    calls: tuple[ToolCall, ...] = ()
    answers: str | None = None  # the id of the call whose result this is


@dataclass(frozen=True, slots=True)
class Reply:
    text: str  # less any thinking
    calls: tuple[ToolCall, ...] = ()
    cut_off: bool = False
    usage: Usage = field(default_factory=Usage)  # nothing when it came from the cache
    thought: bool = False  # whether there was any sign of thinking


class ModelError(WeekloopError):
    """The server gave no usable reply."""

    def __init__(self, cause: str, usage: Usage | None = None) -> None:
        super().__init__(cause)
        self.usage = usage or Usage()


class NoNativeToolsError(ModelError):
    """This server does not take `tools`. Ask again with a text protocol."""


class Allowance:
    """How many more requests one piece of work may make, retries and fallbacks included."""

    def __init__(self, calls: int) -> None:
        self.calls = calls


class Model(Protocol):
    @property
    def context(self) -> int:
        """The size of the context window, in tokens. It may ask the server, and shrinks when a request overflows it."""

    def ask(
        self,
        turns: Sequence[Turn],
        allowance: Allowance,
        *,
        max_reply: int,
        schema: JsonSchema | None = None,
        tools: Sequence[ToolSpec] = (),
    ) -> Reply:
        """Get one reply. It blocks, is thread-safe and raises ModelError. A server may ignore `schema`: check it."""
