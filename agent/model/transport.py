"""Sends one request with the `openai` package, and converts its replies and errors to our own types."""

import json
import re
from datetime import UTC, datetime
from email.utils import parsedate_to_datetime
from typing import Any

import openai

from agent.model.errors import Failure, FailureKind, OutageError
from agent.model.replies import unwrapped
from config.settings import Settings
from domain.models import Reply, ToolCall
from domain.traces import Usage

CONNECT_SECONDS = 10
UNREACHABLE = "The model's server cannot be reached. Check that it runs, and OPENAI_BASE_URL."
MAX_DETAIL = 200
_TOO_LONG = re.compile(
    r"context.(length|window|size)|maximum context|too (long|many tokens)|input length|request too large|n_ctx"
    r"|maximum prompt length|input token count|model token limit",
    re.I,
)
_NAMED_WINDOW = re.compile(
    r"(?:(?:context|prompt|model).(?:length|size|window)(?: is| of)?(?: only)?"
    r"|n_ctx|limit(?: of)?|allowed|tokens >|\[1,)\W{1,4}(\d{4,8})\b",
    re.I,
)
_FILTERED = re.compile(r"content.(filter|management|policy)|inappropriate content|data_inspection|exists risk", re.I)
_UNPAID = re.compile(r"insufficient.(quota|balance)|arrearage|credit balance", re.I)


class OpenAITransport:
    def __init__(self, settings: Settings) -> None:
        self._settings = settings
        self._client = openai.OpenAI(
            base_url=settings.model_server,
            # The package insists on a key, which a local server ignores.
            api_key=settings.openai_api_key.get_secret_value().strip() if settings.openai_api_key else "none",
            timeout=openai.Timeout(settings.weekloop_model_timeout, connect=CONNECT_SECONDS),
            max_retries=0,
        )

    def send(self, parameters: dict[str, Any]) -> Reply | Failure:
        completions = self._client.chat.completions.with_raw_response
        try:
            body = completions.create(model=self._settings.weekloop_model or "", **parameters).text
        except openai.APIStatusError as error:
            return self._failure(error.status_code, error.response.text, error.response.headers.get("retry-after"))
        except openai.APIConnectionError as error:
            if isinstance(error, openai.APITimeoutError) and "Connect" not in type(error.__cause__).__name__:
                seconds = self._settings.weekloop_model_timeout
                return Failure(FailureKind.TIMEOUT, f"The model took over {seconds:g} s. Raise WEEKLOOP_MODEL_TIMEOUT.")
            return Failure(FailureKind.UNREACHABLE, UNREACHABLE)
        try:
            return _reply(json.loads(body))
        except (ValueError, LookupError, TypeError, AttributeError):
            cause = "The model's server sent no chat completion. Check OPENAI_BASE_URL, which usually ends in /v1."
            return Failure(FailureKind.BUSY, cause)

    def fetch(self, path: str, body: dict[str, Any] | None = None) -> Any:
        """Implements `JsonServer`. It follows no redirect, and raises OutageError if the server cannot answer now."""
        base = self._settings.model_server
        url = base.removesuffix("/v1") + path if path.startswith("/") else f"{base}/{path}"
        options: openai.RequestOptions = {"follow_redirects": False}
        try:
            if body is None:
                return json.loads(self._client.get(url, cast_to=bytes, options=options | {"timeout": CONNECT_SECONDS}))
            return json.loads(self._client.post(url, cast_to=bytes, body=body, options=options))
        except openai.APIStatusError as error:
            if error.status_code in (429, 502, 503, 504):
                raise OutageError(f"The model's server answered {error.status_code}. Try again later.") from None
        except openai.APIConnectionError:
            raise OutageError(UNREACHABLE) from None
        except ValueError:
            pass
        return None

    def close(self) -> None:
        self._client.close()

    def _failure(self, status: int, body: str, retry_after: str | None) -> Failure:
        for secret in self._settings.secrets:
            body = body.replace(secret.strip(), "…")
        if status in (401, 403):  # their text may hold part of the key
            return Failure(FailureKind.FATAL, f"The model's server refused the key ({status}). Check OPENAI_API_KEY.")
        if status == 402 or _UNPAID.search(body):
            return Failure(FailureKind.FATAL, "The model's account has no credit left. Top it up.")
        if status in (404, 405) and "tool" not in body:
            cause = f"The server has no model {self._settings.weekloop_model} at this address ({status})."
            return Failure(FailureKind.FATAL, f"{cause} Check WEEKLOOP_MODEL and OPENAI_BASE_URL.")
        if status == 413 or _TOO_LONG.search(body):
            cause = "The request exceeds the model's window. Lower WEEKLOOP_MODEL_CONTEXT."
            named = _NAMED_WINDOW.search(re.sub(r"(?<=\d),(?=\d{3}\b)", "", body))
            return Failure(FailureKind.TOO_LONG, cause, window=int(named[1]) if named else None)
        if _FILTERED.search(body):
            return Failure(FailureKind.REFUSED, "The model's content filter refused the text.")
        kind = FailureKind.BUSY if status in (408, 409, 429) or status >= 500 else FailureKind.BAD_REQUEST
        server_message = _message_in(body)
        cause = f"The model's server answered {status}: {server_message[:MAX_DETAIL]}"
        return Failure(kind, cause, "" if status == 429 else server_message, _retry_seconds(retry_after))


def _reply(body: Any) -> Reply | Failure:
    choice, counts = body["choices"][0], body.get("usage") or {}
    message = choice["message"]
    usage = Usage(1, int(counts.get("prompt_tokens") or 0), int(counts.get("completion_tokens") or 0))
    if message.get("refusal") or choice.get("finish_reason") == "content_filter":
        return Failure(FailureKind.REFUSED, "The model refused to answer.", usage=usage)
    content = message.get("content") or ""
    if isinstance(content, list):
        content = "".join(part.get("text", "") for part in content if part.get("type") == "text")
    calls = tuple(_call(call, number) for number, call in enumerate(message.get("tool_calls") or ()))
    text = unwrapped(content.encode(errors="replace").decode())  # half a surrogate pair cannot be stored
    return Reply(text, calls, choice.get("finish_reason") == "length", usage)


def _call(call: Any, number: int) -> ToolCall:
    arguments = call["function"].get("arguments") or "{}"
    written = arguments if isinstance(arguments, str) else json.dumps(arguments, ensure_ascii=False)
    return ToolCall(str(call.get("id") or f"call_{number}"), str(call["function"]["name"]), written)


def _message_in(body: str) -> str:
    try:
        error = json.loads(body)["error"]
        body = f"{error['message']} {error.get('param') or ''}" if isinstance(error, dict) else str(error)
    except (ValueError, LookupError, TypeError):
        pass
    return " ".join(body.split())


def _retry_seconds(retry_after: str | None) -> float | None:
    if not retry_after:
        return None
    if re.fullmatch(r"\d+(\.\d+)?", retry_after):
        return float(retry_after)
    try:
        return (parsedate_to_datetime(retry_after) - datetime.now(UTC)).total_seconds()
    except (ValueError, TypeError):
        return None
