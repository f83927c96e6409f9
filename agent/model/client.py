"""Asks the model for one team, and caches the replies in the database."""

import hashlib
import json
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import asdict, replace
from datetime import UTC, datetime

from agent.model.dialects import ChatRequest
from agent.model.service import ModelService
from domain.errors import StorageError
from domain.models import Allowance, JsonSchema, Reply, ToolSpec, Turn
from domain.traces import Usage
from storage import model_cache
from storage.database import Database


class TeamModel:
    """Implements `Model` with a cache. Call `ask` outside any write transaction: the cache needs its own."""

    def __init__(self, service: ModelService, db: Database, team: str) -> None:
        self._service, self._db, self._team = service, db, team

    @property
    def context(self) -> int:
        return self._service.context

    def ask(
        self,
        turns: Sequence[Turn],
        allowance: Allowance,
        *,
        max_reply: int,
        schema: JsonSchema | None = None,
        tools: Sequence[ToolSpec] = (),
    ) -> Reply:
        request = ChatRequest(tuple(turns), max_reply, schema, tuple(tools))
        key = hashlib.sha256(json.dumps([self._service.name, asdict(request)], default=dict).encode()).hexdigest()
        with self._db.read() as session:
            if cached := model_cache.reply(session, self._team, key):
                return cached
        reply = self._service.ask(request, allowance)
        with suppress(StorageError), self._db.write() as session:  # a reply that was paid for is used all the same
            model_cache.save_reply(session, self._team, key, replace(reply, usage=Usage()), datetime.now(UTC))
        return reply
