"""Reads a model server's error: what kind it is, how to say it to a person, and how long to wait."""

import json
import re
from datetime import UTC, datetime
from email.utils import parsedate_to_datetime

from agent.model.errors import Failure, FailureKind
from config.settings import Settings

MAX_DETAIL = 200
MAX_BODY = 20_000
_TOO_LONG = re.compile(
    r"context.(length|window|size)|maximum context|too (long|many tokens)|input length|n_ctx"
    r"|maximum prompt length|input token count|model token limit"
)
_NAMED_WINDOW = re.compile(
    r"(?:(?:context|prompt|model).(?:length|size|window)(?: is| of)?(?: only)?"
    r"|n_ctx|limit(?: of)?|allowed|tokens >|\[1,)\W{1,4}(\d{4,8})\b"
)
_FILTERED = re.compile(
    r"content.(filter|management|policy)|inappropriate content|data_inspection|exists risk|moderation|was flagged"
)
_WRONG_KEY = re.compile(r"api.key.(is )?(not valid|invalid|expired)|(invalid|incorrect).api.key|valid api.key")
_UNPAID = re.compile(r"insufficient.(quota|balance)|arrearage|credit balance|free allocated quota")
_QWEN_PER_MINUTE = re.compile(r"token-limit|allocated quota exceeded")  # which it sends as `insufficient_quota`
_NAMED_WAIT = re.compile(r"(?:try again|retry) (?:in|after) (?:(\d{1,3})h)?(?:(\d{1,3})m)?(\d{1,6}(?:\.\d+)?) ?(ms|s)")
_PART_OF_KEY = re.compile(r"\b(?:sk|gsk|key)[-_][\w-]|\*{3}")


def read_failure(status: int, body: str, retry_after: str | None, settings: Settings) -> Failure:
    for secret in filter(None, map(str.strip, settings.secrets)):
        body = body.replace(secret, "…")
    text, message = body[:MAX_BODY].lower(), _message_in(body[:MAX_BODY])
    quoted = f"The model's server answered {status}: {message[:MAX_DETAIL]}"
    wait = _retry_seconds(retry_after)
    if status != 429 and _FILTERED.search(text):  # first, because its body may quote the chat
        return Failure(FailureKind.REFUSED, "The model's content filter refused the text.")
    if status == 401 or (status in (400, 403) and _WRONG_KEY.search(text)):
        return Failure(FailureKind.FATAL, f"The model's server refused the key ({status}). Check OPENAI_API_KEY.")
    if status == 413 or "request too large" in text:  # also one that alone exceeds the tokens allowed in a minute
        return _overflow(text)
    is_per_minute = status == 429 and _QWEN_PER_MINUTE.search(text) and "free allocated" not in text
    if status == 402 or (_UNPAID.search(text) and not is_per_minute):
        cause = "The model's account has no credit left, or is over a limit on its use. Check both with its provider."
        return Failure(FailureKind.FATAL, cause)
    if status == 429:
        return Failure(FailureKind.THROTTLED, quoted, retry_after=_named_wait(text) if wait is None else wait)
    if status == 403:
        return Failure(FailureKind.FATAL, f"{quoted} Check what OPENAI_API_KEY may use, and from which country.")
    if status in (404, 405) and "tool" not in text:
        cause = f"The server has no model {settings.weekloop_model} at this address ({status})."
        return Failure(FailureKind.FATAL, f"{cause} Check WEEKLOOP_MODEL and OPENAI_BASE_URL.")
    if _TOO_LONG.search(text):
        return _overflow(text)
    kind = FailureKind.BUSY if status in (408, 409) or status >= 500 else FailureKind.BAD_REQUEST
    return Failure(kind, quoted, message, wait)


def _overflow(text: str) -> Failure:
    named = _NAMED_WINDOW.search(re.sub(r"(?<=\d),(?=\d{3}\b)", "", text))
    cause = "The request exceeds the model's window. Set WEEKLOOP_MODEL_CONTEXT lower."
    return Failure(FailureKind.TOO_LONG, cause, window=int(named[1]) if named else None)


def _message_in(body: str) -> str:
    """The error's message on one line, without any word that looks like part of a key."""
    try:
        parsed = json.loads(body)
        error = (parsed[0] if isinstance(parsed, list) else parsed)["error"]  # Gemini sends a list
        body = f"{error['message']} {error.get('param') or ''}" if isinstance(error, dict) else str(error)
    except (ValueError, LookupError, TypeError, RecursionError):
        pass
    return " ".join("…" if _PART_OF_KEY.search(word) else word for word in body.split())


def _named_wait(text: str) -> float | None:
    if not (named := _NAMED_WAIT.search(text)):
        return None
    hours, minutes, seconds = (float(number or 0) for number in named.groups()[:3])
    return hours * 3600 + minutes * 60 + (seconds / 1000 if named[4] == "ms" else seconds)


def _retry_seconds(retry_after: str | None) -> float | None:
    if not retry_after:
        return None
    if re.fullmatch(r"\d+(\.\d+)?", retry_after):
        return float(retry_after)
    try:
        return (parsedate_to_datetime(retry_after) - datetime.now(UTC)).total_seconds()
    except (ValueError, TypeError):
        return None
