"""The trace of a run: a tree of steps, each with its time, its model usage and its decisions."""

from collections.abc import Mapping
from dataclasses import dataclass, field


@dataclass(frozen=True, slots=True)
class Usage:
    model_calls: int = 0
    prompt_tokens: int = 0
    completion_tokens: int = 0

    @property
    def tokens(self) -> int:
        return self.prompt_tokens + self.completion_tokens

    def __add__(self, other: "Usage") -> "Usage":
        return Usage(
            self.model_calls + other.model_calls,
            self.prompt_tokens + other.prompt_tokens,
            self.completion_tokens + other.completion_tokens,
        )


@dataclass(frozen=True, slots=True)
class Step:
    name: str
    elapsed_ms: int = 0
    usage: Usage = field(default_factory=Usage)  # its own, without its children's
    facts: Mapping[str, str] = field(default_factory=dict)  # inputs, outputs, confidence, findings; each short
    children: tuple["Step", ...] = ()

    @property
    def total(self) -> Usage:
        return sum((child.total for child in self.children), self.usage)
