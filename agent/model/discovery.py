"""Asks a model server what it says about itself: its models, their windows and their prices.

OpenAI's protocol has no field for a window or a price, so each server has its own. Any answer may be missing or odd.
"""

import math
from contextlib import suppress
from dataclasses import dataclass
from typing import Any, Protocol
from urllib.parse import urlencode

# In a row of /models, from vLLM, OpenRouter, Groq and Mistral. llama.cpp's `n_ctx_train` is not what it has loaded.
WINDOW_FIELDS = ("max_model_len", "context_length", "context_window", "max_context_length")
OLD_OLLAMA_WINDOW = 4096  # the default of the versions that do not report theirs


class JsonServer(Protocol):
    def fetch(self, path: str, body: dict[str, Any] | None = None) -> Any:
        """The JSON at a path of the server, or None. A leading slash starts above `/v1`, and a body makes it a POST."""


@dataclass(frozen=True, slots=True)
class ListedModel:
    name: str
    window: int | None = None
    prices: tuple[float, float] | None = None  # US dollars for a million prompt tokens, and completion tokens


def listed_models(server: JsonServer) -> list[ListedModel]:
    listing = server.fetch("models")
    rows = _rows(listing if isinstance(listing, list) else _at(listing, "data"))
    return [ListedModel(row["id"], _listed_window(row), _prices(row)) for row in rows if isinstance(row.get("id"), str)]


def loaded_window(server: JsonServer, model: str) -> int | None:
    """The window with which Ollama, LM Studio or llama.cpp runs the model, which is often far below the model's own.

    The first two know it only once the model is loaded, so this loads it.
    """
    return _ollama_window(server, model) or _lm_studio_window(server, model) or _llama_cpp_window(server, model)


def _ollama_window(server: JsonServer, model: str) -> int | None:
    names = {model.lower(), f"{model.lower()}:latest"}
    for may_load in (True, False):
        running = _at(server.fetch("/api/ps"), "models")
        for row in _rows(running):
            if str(row.get("name")).lower() in names:
                return _tokens(row.get("context_length")) or OLD_OLLAMA_WINDOW
        if running is None or not may_load:
            break
        server.fetch("/api/generate", {"model": model, "stream": False})  # without a prompt, it only loads
    return None


def _lm_studio_window(server: JsonServer, model: str) -> int | None:
    def row() -> dict[str, Any]:
        return next((row for row in _rows(_at(server.fetch("/api/v0/models"), "data")) if row.get("id") == model), {})

    found = row()
    if found.get("state") == "not-loaded":
        greeting = {"model": model, "messages": [{"role": "user", "content": "Hi"}], "max_tokens": 1}
        server.fetch("chat/completions", greeting)
        found = row()
    return _tokens(found.get("loaded_context_length"))


def _llama_cpp_window(server: JsonServer, model: str) -> int | None:
    """The window of one slot. A server of several models needs the name, and a server of one ignores it."""
    return _tokens(_at(server.fetch(f"/props?{urlencode({'model': model})}"), "default_generation_settings", "n_ctx"))


def _listed_window(row: dict[str, Any]) -> int | None:
    values = (*map(row.get, WINDOW_FIELDS), _at(row, "top_provider", "context_length"), _at(row, "meta", "n_ctx"))
    return min(filter(None, map(_tokens, values)), default=None)


def _prices(row: dict[str, Any]) -> tuple[float, float] | None:
    """OpenRouter's prices, which are for one token, and negative for a model that stands for several."""
    with suppress(TypeError, ValueError):
        prompt, completion = (round(float(_at(row, "pricing", kind)) * 1e6, 6) for kind in ("prompt", "completion"))
        if 0 <= prompt < math.inf and 0 <= completion < math.inf:
            return prompt, completion
    return None


def _at(value: Any, *keys: str) -> Any:
    for key in keys:
        value = value.get(key) if isinstance(value, dict) else None
    return value


def _rows(value: Any) -> list[dict[str, Any]]:
    return [row for row in value if isinstance(row, dict)] if isinstance(value, list) else []


def _tokens(value: Any) -> int | None:
    return value if type(value) is int and value > 0 else None
