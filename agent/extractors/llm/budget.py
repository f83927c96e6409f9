"""Holds all the extractor's requests for one digest, from whichever thread, to the token budget."""

import threading

from agent.extractors.llm.requests import ModelRequest
from agent.model.errors import OutageError
from domain.models import Allowance, Model, ModelError, Reply
from domain.traces import Usage


class OverBudgetError(ModelError):
    """The request would cost more tokens than the digest has left."""


class RequestSender:
    """Calls the model until the token budget is spent or the server is found to be down."""

    def __init__(self, model: Model, budget: int) -> None:
        self._model, self._left = model, budget
        self._lock = threading.Lock()
        self._outage: str | None = None

    def send(self, request: ModelRequest, allowance: Allowance) -> Reply:
        with self._lock:
            if self._outage:
                raise OutageError(self._outage)
            if request.expected.tokens > self._left:
                raise OverBudgetError("The token budget is used up.")
            self._left -= request.expected.tokens
        spent = Usage()
        try:
            reply = self._model.ask(request.turns, allowance, max_reply=request.max_reply, schema=request.schema)
            spent = reply.usage
            return reply
        except ModelError as error:
            spent = error.usage
            if isinstance(error, OutageError):
                self._outage = str(error)
            raise
        finally:
            with self._lock:
                self._left += request.expected.tokens - spent.tokens
