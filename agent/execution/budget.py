"""Holds all the model requests of one plan, from whichever thread, to a number of calls and tokens."""

import threading
from collections.abc import Sequence

from agent.model.tokens import estimate_turns
from domain.models import Allowance, JsonSchema, Model, ModelError, Reply, ToolSpec, Turn
from domain.traces import Usage

MAX_CALLS = 20  # retries included
MAX_TOKENS = 60_000


class BudgetedModel:
    """Implements `Model`, and begins no request once the budget is spent. One that has begun is finished."""

    def __init__(self, model: Model, spent: Usage) -> None:
        self._model, self._spent = model, spent
        self._has_refused = False
        self._lock = threading.Lock()

    @property
    def context(self) -> int:
        return self._model.context

    @property
    def is_spent(self) -> bool:
        return self._has_refused or self._spent.model_calls >= MAX_CALLS or self._spent.tokens >= MAX_TOKENS

    def ask(
        self,
        turns: Sequence[Turn],
        allowance: Allowance,
        *,
        max_reply: int,
        schema: JsonSchema | None = None,
        tools: Sequence[ToolSpec] = (),
    ) -> Reply:
        size, used = estimate_turns(turns), Usage()
        with self._lock:
            self._has_refused = self.is_spent or self._spent.tokens + size > MAX_TOKENS
            if self._has_refused:
                raise ModelError("The plan's budget is spent.")
            self._spent += Usage(1, size)  # set aside, so that requests side by side cannot all take the last of it
        try:
            reply = self._model.ask(turns, allowance, max_reply=max_reply, schema=schema, tools=tools)
            used = reply.usage
        except ModelError as error:
            used = error.usage
            raise
        finally:
            with self._lock:
                self._spent += used + Usage(-1, -size)
        return reply
