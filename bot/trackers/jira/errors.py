"""Turns Jira's refusals into the shared errors, by status and field: its words are in the account's language."""

from collections.abc import Collection
from contextlib import suppress

import httpx

from domain.errors import PlatformError, RefusedError, ThrottledError, TokenError, UnreachableError

DEFAULT_PAUSE_SECONDS = 60
_REASON_LENGTH = 300


class NotFoundError(RefusedError):
    """The thing is missing, or hidden from this account. Jira does not say which."""


class ForbiddenError(RefusedError):
    """The account lacks a permission."""


class BadRequestError(RefusedError):
    """Nothing was done, because of these fields if it names any."""

    def __init__(self, message: str, fields: Collection[str]) -> None:
        super().__init__(message)
        self.fields = frozenset(fields)


def token_error() -> TokenError:
    return TokenError(
        "Jira does not accept JIRA_EMAIL with JIRA_API_TOKEN. Tokens last a year at most: create a new one at "
        "id.atlassian.com. One with scopes needs read:jira-work, write:jira-work and read:jira-user."
    )


def error_in(reply: httpx.Response) -> PlatformError | None:
    if reply.status_code == 429:
        wait = reply.headers.get("Retry-After", "")
        return ThrottledError(int(wait) if wait.isdecimal() else DEFAULT_PAUSE_SECONDS)
    # With a bad token Jira may carry on as for a visitor, and answer 200 with nothing in it.
    login = reply.headers.get("X-Seraph-LoginReason", "")
    if reply.status_code == 401 or "FAILED" in login or "AUTHENTICATION_DENIED" in login:
        return token_error()
    if reply.is_success:
        return None
    if reply.status_code == 409:
        return UnreachableError("Somebody else was changing that Jira issue. It will be tried again.")
    reason, fields = _reason(reply)
    message = f"Jira refused (HTTP {reply.status_code}). {reason}".strip()
    if reply.status_code == 404:
        return NotFoundError(message)
    if reply.status_code == 400:
        return BadRequestError(message, fields)
    if reply.status_code == 403:
        return ForbiddenError(f"{message} Check what the account of JIRA_EMAIL may do in the project.")
    return RefusedError(message)


def _reason(reply: httpx.Response) -> tuple[str, Collection[str]]:
    with suppress(ValueError, AttributeError, TypeError):  # a proxy's page, for one
        body = reply.json()
        fields = body.get("errors") or {}
        sentences = [*body.get("errorMessages", ()), *(f"{field}: {text}" for field, text in fields.items())]
        return " ".join(sentences)[:_REASON_LENGTH], fields
    return "", ()
