"""Sends all teams' requests to the model server, with rate limits, retries, and the server's learned dialect."""

import json
import threading
from contextlib import suppress
from dataclasses import asdict, replace
from datetime import UTC, datetime
from typing import TYPE_CHECKING

from agent.model.dialects import RELEARN_AFTER, ChatRequest, Dialect
from agent.model.errors import Failure, FailureKind, OutageError, RequestTooLargeError
from agent.model.rate_limiter import MAX_FAILURES, RateLimiter
from agent.model.tokens import estimate, estimate_turns
from agent.model.window import WindowFinder
from config.settings import Settings
from domain.errors import StorageError
from domain.models import Allowance, ModelError, NoNativeToolsError, Reply, Turn
from domain.traces import Usage
from storage import model_cache
from storage.database import Database

if TYPE_CHECKING:
    from agent.model.transport import OpenAITransport

RETRIES = 2
FIRST_PAUSE = 0.5
LONGEST_PAUSE = 60
MOST_FOR_PROMPT = 0.75  # of the window; a longer prompt is not worth another try with a shorter reply


class ModelService:
    def __init__(self, settings: Settings, db: Database) -> None:
        self.name = f"{settings.weekloop_model} at {settings.model_server}"
        self.window = WindowFinder(settings, db, self._connected)
        self._settings, self._db = settings, db
        self._limiter = RateLimiter(settings.weekloop_model_parallel, settings.weekloop_model_rate)
        self._lock = threading.Lock()
        self._transport: OpenAITransport | None = None
        self._dialect: Dialect | None = None

    @property
    def context(self) -> int:
        return self.window.current().tokens

    @property
    def dialect(self) -> Dialect:
        with self._lock:
            if self._dialect is None:
                with self._db.read() as session:
                    known = model_cache.dialect(session, self.name, datetime.now(UTC) - RELEARN_AFTER)
                self._dialect = Dialect(**json.loads(known or "{}"))
            return self._dialect

    def ask(self, request: ChatRequest, allowance: Allowance) -> Reply:
        attempt = _Attempt(request, self.dialect)
        try:
            while allowance.calls > 0:
                if request.tools and not attempt.dialect.tools:
                    self._save_dialect(replace(self.dialect, tools=False))
                    raise NoNativeToolsError("The model's server takes no tools.")
                parameters = attempt.dialect.parameters(request, self.context)
                with self._limiter.slot():
                    allowance.calls -= 1
                    result = self._connected().send(parameters)
                attempt.usage += _usage_of(result, request)
                if not isinstance(result, Reply):
                    self._recover(attempt, result)
                elif self._accepts(attempt, result):
                    return replace(result, usage=attempt.usage)
            raise ModelError(attempt.cause)
        except ModelError as error:
            error.usage = attempt.usage
            raise

    def problem(self) -> str | None:
        """Sends a short test request. Returns why it failed, or None."""
        shape = {"type": "object", "properties": {"ready": {"type": "boolean"}}}
        try:
            self.ask(ChatRequest([Turn("user", 'Reply with this JSON: {"ready": true}')], 50, shape), Allowance(6))
        except ModelError as error:
            return str(error)
        return None

    def close(self) -> None:
        if self._transport:
            self._transport.close()

    def _connected(self) -> "OpenAITransport":
        from agent.model.transport import OpenAITransport  # `openai` takes most of a second to import

        with self._lock:
            self._transport = self._transport or OpenAITransport(self._settings)
            return self._transport

    def _accepts(self, attempt: "_Attempt", reply: Reply) -> bool:
        self._limiter.succeeded()
        if self.window.was_truncated(estimate_turns(attempt.request.turns), reply.usage.prompt_tokens):
            raise RequestTooLargeError(
                "The server read only part of the request. "
                "Raise its window (OLLAMA_CONTEXT_LENGTH), or lower WEEKLOOP_MODEL_CONTEXT."
            )
        if reply.text or reply.calls:
            if attempt.worth_keeping:
                self._save_dialect(attempt.dialect)
            return True
        attempt.cause = "The model's reply was blank."
        if reply.cut_off and not attempt.dialect.thinks:
            attempt.dialect = replace(attempt.dialect, thinks=True)
        elif reply.cut_off:
            raise RequestTooLargeError("The model's thinking left no room for a reply. Raise WEEKLOOP_MODEL_CONTEXT.")
        elif not attempt.may_retry():
            raise ModelError(attempt.cause)
        elif attempt.retries == RETRIES:
            # DeepSeek's JSON mode now and then yields only spaces, and does so again for the same prompt.
            attempt.dialect, attempt.worth_keeping = replace(attempt.dialect, format="text"), False
        return False

    def _recover(self, attempt: "_Attempt", failure: Failure) -> None:
        """Prepares the next try after a failure, or raises if there is none."""
        attempt.cause, kind = failure.cause, failure.kind
        long_wait = (failure.retry_after or 0) > LONGEST_PAUSE
        if adapted := attempt.dialect.adapted_to(failure.server_message, attempt.request):
            attempt.dialect = adapted
        elif kind is FailureKind.BAD_REQUEST and (simpler := attempt.dialect.with_simpler_format(attempt.request)):
            attempt.dialect = simpler
        elif kind is FailureKind.BAD_REQUEST and attempt.request.tools:
            raise NoNativeToolsError(failure.cause)
        elif kind is FailureKind.TOO_LONG:
            shrank = self.window.overflowed(failure.window)
            if not shrank or estimate_turns(attempt.request.turns) > self.context * MOST_FOR_PROMPT:
                raise RequestTooLargeError(failure.cause)
        elif kind is FailureKind.REFUSED:
            raise ModelError(failure.cause)
        elif kind in (FailureKind.BUSY, FailureKind.UNREACHABLE) and not long_wait and attempt.may_retry():
            self._limiter.pause(failure.retry_after or FIRST_PAUSE * attempt.retries**2)
        elif kind in (FailureKind.FATAL, FailureKind.UNREACHABLE) or long_wait:
            self._limiter.failed(failure.cause)
            raise OutageError(failure.cause)
        elif kind is FailureKind.TIMEOUT:
            self._limiter.failed(failure.cause, MAX_FAILURES // 2)
            raise RequestTooLargeError(failure.cause)
        else:
            self._limiter.failed(failure.cause, 1)
            raise ModelError(failure.cause)

    def _save_dialect(self, dialect: Dialect) -> None:
        if dialect != self.dialect:
            self._dialect = dialect
            with suppress(StorageError), self._db.write() as session:  # at worst it is learned again
                model_cache.save_dialect(session, self.name, json.dumps(asdict(dialect)), datetime.now(UTC))


class _Attempt:
    """The state of one request across its retries."""

    def __init__(self, request: ChatRequest, dialect: Dialect) -> None:
        self.request, self.dialect = request, dialect
        self.worth_keeping = True  # whether to save the dialect if it works
        self.usage = Usage()
        self.retries = 0
        self.cause = "The calls allowed for this piece of work are used up."

    def may_retry(self) -> bool:
        self.retries += 1
        return self.retries <= RETRIES


def _usage_of(result: Reply | Failure, request: ChatRequest) -> Usage:
    """The tokens used. They are estimated when the server reports none, so that budgets still hold."""
    if isinstance(result, Reply) and not result.usage.tokens:
        return Usage(1, estimate_turns(request.turns), estimate(result.text))
    return result.usage
