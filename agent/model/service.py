"""The model's server, shared by all teams: what it takes, how fast it may be asked, and when to ask again."""

import json
import threading
from contextlib import suppress
from dataclasses import asdict, replace
from datetime import UTC, datetime, timedelta
from typing import TYPE_CHECKING

from agent.model.dialects import Dialect, Question
from agent.model.errors import Failure, OutageError, TooMuchError, Trouble
from agent.model.tokens import estimate, estimate_turns
from agent.model.traffic import PATIENCE, Traffic
from config.settings import Settings
from domain.errors import StorageError
from domain.models import Allowance, ModelError, NoNativeToolsError, Reply, Turn
from domain.traces import Usage
from storage import model_cache
from storage.database import Database

if TYPE_CHECKING:
    from agent.model.wire import Wire

RETRIES = 2
FIRST_PAUSE = 0.5
LONGEST_PAUSE = 60
RELEARN_AFTER = timedelta(days=30)  # servers gain features
USUAL_WINDOWS = (2048, 4096, 8192, 16_384, 32_768)


class ModelService:
    def __init__(self, settings: Settings, db: Database) -> None:
        self.name = f"{settings.weekloop_model} at {settings.model_server}"
        self.context = settings.weekloop_model_context
        self._settings, self._db = settings, db
        self._traffic = Traffic(settings.weekloop_model_parallel, settings.weekloop_model_rate)
        self._lock = threading.Lock()
        self._wire: Wire | None = None
        self._dialect: Dialect | None = None

    @property
    def dialect(self) -> Dialect:
        with self._lock:
            if self._dialect is None:
                with self._db.read() as session:
                    known = model_cache.dialect(session, self.name, datetime.now(UTC) - RELEARN_AFTER)
                self._dialect = Dialect(**json.loads(known or "{}"))
            return self._dialect

    def ask(self, question: Question, allowance: Allowance) -> Reply:
        attempt = _Attempt(question, self.dialect)
        try:
            while allowance.calls > 0:
                if question.tools and not attempt.dialect.tools:
                    self._remember(replace(self.dialect, tools=False))
                    raise NoNativeToolsError("The model's server takes no tools.")
                with self._traffic.turn():
                    allowance.calls -= 1
                    result = self._connected().send(attempt.dialect.parameters(question, self.context))
                attempt.usage += _counted(result, question)
                if not isinstance(result, Reply):
                    self._recover(attempt, result)
                elif self._accepts(attempt, result):
                    return replace(result, usage=attempt.usage)
            raise ModelError(attempt.cause)
        except ModelError as error:
            error.usage = attempt.usage
            raise

    def problem(self) -> str | None:
        """Why the server does not answer a short question, if it does not."""
        shape = {"type": "object", "properties": {"ready": {"type": "boolean"}}}
        try:
            self.ask(Question([Turn("user", 'Reply with this JSON: {"ready": true}')], 50, shape), Allowance(6))
        except ModelError as error:
            return str(error)
        return None

    def close(self) -> None:
        if self._wire:
            self._wire.close()

    def _connected(self) -> "Wire":
        from agent.model.wire import Wire  # `openai` takes most of a second to import

        with self._lock:
            self._wire = self._wire or Wire(self._settings)
            return self._wire

    def _accepts(self, attempt: "_Attempt", reply: Reply) -> bool:
        self._traffic.succeeded()
        if _silently_cut(attempt.question, reply.usage):
            raise TooMuchError(
                f"The server read only {reply.usage.prompt_tokens:,} tokens of the request. "
                "Raise its window (OLLAMA_CONTEXT_LENGTH), or lower WEEKLOOP_MODEL_CONTEXT."
            )
        if reply.text or reply.calls:
            if attempt.lasting:
                self._remember(attempt.dialect)
            return True
        attempt.cause = "The model's reply was blank."
        if reply.cut_off and not attempt.dialect.thinks:
            attempt.dialect = replace(attempt.dialect, thinks=True)
        elif reply.cut_off:
            raise TooMuchError("The model's thinking left no room for a reply. Raise WEEKLOOP_MODEL_CONTEXT.")
        elif not attempt.may_retry():
            raise ModelError(attempt.cause)
        elif attempt.retries == RETRIES:
            # DeepSeek's JSON mode now and then yields only spaces, and does so again for the same prompt.
            attempt.dialect, attempt.lasting = replace(attempt.dialect, format="text"), False
        return False

    def _recover(self, attempt: "_Attempt", failure: Failure) -> None:
        """Prepare the next try, or raise."""
        attempt.cause, trouble = failure.cause, failure.trouble
        if narrower := attempt.dialect.heeding(failure.complaint, attempt.question):
            attempt.dialect = narrower
        elif trouble is Trouble.MISUNDERSTOOD and (plainer := attempt.dialect.plainer(attempt.question)):
            attempt.dialect = plainer
        elif trouble is Trouble.MISUNDERSTOOD and attempt.question.tools:
            raise NoNativeToolsError(failure.cause)
        elif trouble is Trouble.TOO_LONG:
            raise TooMuchError(failure.cause)
        elif trouble is Trouble.REFUSED:
            raise ModelError(failure.cause)
        elif (failure.retry_after or 0) > LONGEST_PAUSE or trouble is Trouble.HOPELESS:
            self._traffic.failed(failure.cause)
            raise OutageError(failure.cause)
        elif trouble in (Trouble.BUSY, Trouble.UNREACHABLE) and attempt.may_retry():
            self._traffic.pause(failure.retry_after or FIRST_PAUSE * attempt.retries**2)
        else:
            endings = {Trouble.UNREACHABLE: (OutageError, PATIENCE), Trouble.SLOW: (TooMuchError, PATIENCE // 2)}
            error, weight = endings.get(trouble, (ModelError, 1))
            self._traffic.failed(failure.cause, weight)
            raise error(failure.cause)

    def _remember(self, dialect: Dialect) -> None:
        if dialect != self.dialect:
            self._dialect = dialect
            with suppress(StorageError), self._db.write() as session:  # at worst it is learned again
                model_cache.save_dialect(session, self.name, json.dumps(asdict(dialect)), datetime.now(UTC))


class _Attempt:
    """One question's way through retries and dialects."""

    def __init__(self, question: Question, dialect: Dialect) -> None:
        self.question, self.dialect = question, dialect
        self.lasting = True  # whether the dialect is worth remembering if it works
        self.usage = Usage()
        self.retries = 0
        self.cause = "The calls allowed for this piece of work are used up."

    def may_retry(self) -> bool:
        self.retries += 1
        return self.retries <= RETRIES


def _counted(result: Reply | Failure, question: Question) -> Usage:
    """A server that reports no usage is not therefore free."""
    if isinstance(result, Reply) and not result.usage.tokens:
        return Usage(1, estimate_turns(question.turns), estimate(result.text))
    return result.usage


def _silently_cut(question: Question, usage: Usage) -> bool:
    """Ollama drops what exceeds its window and says nothing. The count it reports gives it away."""
    at_a_window = any(abs(usage.prompt_tokens - window) <= 4 for window in USUAL_WINDOWS)
    return at_a_window and estimate_turns(question.turns) > 1.5 * usage.prompt_tokens
