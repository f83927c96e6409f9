"""How a model request can fail. The exceptions are those a caller can act on; any other is a plain ModelError."""

from dataclasses import dataclass
from enum import Enum, auto

from domain.models import ModelError
from domain.traces import Usage


class RequestTooLargeError(ModelError):
    """The request was too long for the context window or the time-out. A smaller one may pass."""


class OutageError(ModelError):
    """No request will pass until the server, its address or the key is put right."""


class FailureKind(Enum):
    FATAL = auto()  # until a person acts
    UNREACHABLE = auto()
    BUSY = auto()
    THROTTLED = auto()
    TIMEOUT = auto()
    TOO_LONG = auto()
    REFUSED = auto()
    BAD_REQUEST = auto()  # perhaps over a parameter


@dataclass(frozen=True, slots=True)
class Failure:
    kind: FailureKind
    cause: str  # for a person
    server_message: str = ""
    retry_after: float | None = None
    usage: Usage = Usage(model_calls=1)  # noqa: RUF009 (frozen)
    window: int | None = None  # the limit that an overflow names
