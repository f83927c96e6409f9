"""Sends one request with the `openai` package, and converts its replies and errors to our own types."""

import json
import sys
from typing import Any
from urllib.parse import urlsplit

import openai

from agent.model.errors import Failure, FailureKind, OutageError
from agent.model.failures import read_failure
from agent.model.replies import shows_thinking, unwrapped, without_lone_surrogates
from config.certificates import tls_context
from config.proxies import explaining_bad_proxy, proxy_advice
from config.settings import Settings
from domain.models import Reply, ToolCall
from domain.traces import Usage

CONNECT_SECONDS = 10
# What a server wants back with a tool call: Gemini on the call, and DeepSeek and OpenRouter on its message.
RETURNED_WITH_CALL = ("extra_content",)
RETURNED_WITH_MESSAGE = ("reasoning_content", "reasoning_details")


class OpenAITransport:
    def __init__(self, settings: Settings) -> None:
        """Raises OutageError if the address, the key or the proxy is malformed."""
        self._settings = settings
        # The package insists on a key, which a local server ignores.
        key = (settings.openai_api_key.get_secret_value().strip() if settings.openai_api_key else "") or "none"
        if not (key.isascii() and key.isprintable()):
            raise OutageError("OPENAI_API_KEY holds a character that no key has. Paste it again.")
        if not _is_address(settings.model_server):
            raise OutageError("OPENAI_BASE_URL is not an address. Write it like https://HOST/v1.")
        timeout = openai.Timeout(settings.weekloop_model_timeout, connect=CONNECT_SECONDS)
        with explaining_bad_proxy(OutageError):
            # On macOS and Windows the package has the system verify, which also knows the Keychain.
            http = openai.DefaultHttpxClient(verify=tls_context() if sys.platform == "linux" else True)
            self._client = openai.OpenAI(
                base_url=settings.model_server, api_key=key, timeout=timeout, max_retries=0, http_client=http
            )

    def send(self, parameters: dict[str, Any]) -> Reply | Failure:
        completions = self._client.chat.completions.with_raw_response
        try:
            body = completions.create(model=self._settings.weekloop_model or "", **parameters).text
        except openai.APIStatusError as error:
            response = error.response
            return read_failure(error.status_code, response.text, response.headers.get("retry-after"), self._settings)
        except openai.APIConnectionError as error:
            if isinstance(error, openai.APITimeoutError) and "Connect" not in type(error.__cause__).__name__:
                seconds = self._settings.weekloop_model_timeout
                return Failure(FailureKind.TIMEOUT, f"The model took over {seconds:g} s. Raise WEEKLOOP_MODEL_TIMEOUT.")
            return Failure(FailureKind.UNREACHABLE, _unreachable())
        try:
            parsed = without_lone_surrogates(json.loads(body))
            if parsed.get("error"):  # OpenRouter has sent its 200 by the time that the model fails
                return read_failure(int(parsed["error"]["code"]), body, None, self._settings)
            return _reply(parsed)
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
            raise OutageError(_unreachable()) from None
        except ValueError:
            pass
        return None

    def close(self) -> None:
        self._client.close()


def _is_address(address: str) -> bool:
    try:
        parts = urlsplit(address)
        return parts.scheme in ("http", "https") and bool(parts.hostname) and parts.port != 0 and " " not in address
    except ValueError:
        return False


def _unreachable() -> str:
    return f"The model's server cannot be reached. Check that it runs, and OPENAI_BASE_URL.{proxy_advice()}"


def _reply(body: Any) -> Reply | Failure:
    choice, counts = body["choices"][0], body.get("usage") or {}
    message = choice["message"]
    usage = Usage(1, int(counts.get("prompt_tokens") or 0), int(counts.get("completion_tokens") or 0))
    if message.get("refusal") or choice.get("finish_reason") == "content_filter":
        return Failure(FailureKind.REFUSED, "The model refused to answer.", usage=usage)
    content = message.get("content") or ""
    if isinstance(content, list):
        content = "".join(part.get("text", "") for part in content if part.get("type") == "text")
    calls = tuple(_call(call, number, message) for number, call in enumerate(message.get("tool_calls") or ()))
    hidden = (counts.get("completion_tokens_details") or {}).get("reasoning_tokens")
    thought = hidden or message.get("reasoning") or message.get("reasoning_content") or shows_thinking(content)
    return Reply(unwrapped(content), calls, choice.get("finish_reason") == "length", usage, thought=bool(thought))


def _call(call: Any, number: int, message: Any) -> ToolCall:
    arguments = call["function"].get("arguments") or "{}"
    return ToolCall(
        str(call.get("id") or f"call_{number}"),
        str(call["function"]["name"]),
        arguments if isinstance(arguments, str) else json.dumps(arguments, ensure_ascii=False),
        call_fields=_as_json(call, RETURNED_WITH_CALL),
        message_fields=_as_json(message, RETURNED_WITH_MESSAGE if number == 0 else ()),
    )


def _as_json(fields: Any, names: tuple[str, ...]) -> str:
    return json.dumps({name: fields[name] for name in names if fields.get(name) is not None})
