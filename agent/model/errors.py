"""The failures that a caller can do something about. Any other is a plain ModelError."""

from dataclasses import dataclass
from enum import Enum, auto

from domain.models import ModelError
from domain.traces import Usage


class TooMuchError(ModelError):
    """The request was too long for the window or for the time-out. A smaller one may pass."""


class OutageError(ModelError):
    """No request will pass until the server, its address or the key is put right."""


class Trouble(Enum):
    HOPELESS = auto()  # until a person acts
    UNREACHABLE = auto()
    BUSY = auto()
    SLOW = auto()
    TOO_LONG = auto()
    REFUSED = auto()
    MISUNDERSTOOD = auto()  # perhaps over a parameter


@dataclass(frozen=True, slots=True)
class Failure:
    trouble: Trouble
    cause: str  # for a person
    complaint: str = ""  # the server's own words
    retry_after: float | None = None
    usage: Usage = Usage(model_calls=1)  # noqa: RUF009 (frozen)
