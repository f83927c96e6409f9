"""Sends GraphQL to Linear, and turns its errors, which may come with any HTTP status, into ours."""

import re
from collections.abc import Iterator
from datetime import UTC, datetime
from email.utils import parsedate_to_datetime
from typing import Any

import httpx

from bot.output.text import one_line
from bot.platforms.fields import as_integer
from bot.trackers.http import TrackerHttp
from domain.errors import PlatformError, RefusedError, ThrottledError, TokenError, UnconfirmedError, UnreachableError
from domain.excerpts import shortened

Json = dict[str, Any]

HOSTED_URL = "https://api.linear.app"
_LIMITS = ("Requests", "Complexity", "Endpoint-Requests")
_DEFAULT_PAUSE_SECONDS = 60
_LONGEST_PAUSE_SECONDS = 3600  # every limit is renewed within the hour
_BAD_KEY = "Linear does not accept the API key. Create a new one, and put it in LINEAR_API_KEY."
_REMEDIES = {
    "forbidden": "Give the API key Read and Write access to the team.",
    "usage limit exceeded": "Archive some issues there, or change the workspace's plan.",
    "feature not accessible": "Change the workspace's plan.",
    "graphql error": "Update Weekloop, since Linear's API may have changed.",
}


class InvalidInputError(RefusedError):
    """Linear did nothing, because of a value in the request."""


class NoSuchIssueError(RefusedError):
    """The issue is gone, or the key may not see it."""


class IssueExistsError(RefusedError):
    """An issue with the id that was sent has been created already."""


class LinearApi:
    def __init__(self, url: str | None, key: str) -> None:
        self._key = key.strip()
        if not re.fullmatch(r"[!-~]+", self._key):
            raise TokenError(_BAD_KEY)
        authorization = f"Bearer {self._key}" if self._key.startswith("lin_oauth_") else self._key
        address = (url or HOSTED_URL).rstrip("/").removesuffix("/graphql")
        self._http = TrackerHttp("Linear", address, {"Authorization": authorization})

    def call(self, document: str, **variables: object) -> Json:
        """The data of a query or a mutation. Data that comes beside an error is incomplete, and is never used."""
        writes = document.startswith("mutation")
        reply = self._http.send("POST", "/graphql", writes=writes, json={"query": document, "variables": variables})
        if reply.status_code == httpx.codes.TOO_MANY_REQUESTS:
            raise ThrottledError(_pause(reply))
        if reply.status_code == httpx.codes.UNAUTHORIZED:
            raise TokenError(_BAD_KEY)
        failure = UnconfirmedError if writes and reply.is_success else UnreachableError
        match self._http.json(reply, writes=writes):
            case {"errors": [dict(error), *_]}:
                raise self._error(error, reply, failure)
            case {"data": dict(data)}:
                return data
        raise failure(f"That is not Linear's API (HTTP {reply.status_code}). Check its `url`.")

    def pages(self, document: str, **variables: object) -> Iterator[Json]:
        """The data of each page of a query, whose paged list has the alias `page`."""
        cursors: list[str | None] = [None]
        while True:
            yield (data := self.call(document, **variables, after=cursors[-1]))
            paging = data["page"]["pageInfo"]
            if not paging["hasNextPage"]:
                return
            if paging["endCursor"] in cursors:
                raise UnreachableError("Linear keeps sending the same page of a list.")
            cursors.append(paging["endCursor"])

    def close(self) -> None:
        self._http.close()

    def _error(self, error: Json, reply: httpx.Response, otherwise: type[PlatformError]) -> PlatformError:
        details, message = error.get("extensions") or {}, str(error.get("message"))
        code, kind = details.get("code"), details.get("type")
        reason = one_line(str(details.get("userPresentableMessage") or message).replace(self._key, "…"))
        said = f"Linear said: {shortened(reason, 200).rstrip('.')}."
        if code == "RATELIMITED":
            return ThrottledError(_pause(reply))
        if kind == "authentication error":
            return TokenError(_BAD_KEY)
        if kind in _REMEDIES:
            return RefusedError(f"{said} {_REMEDIES[kind]}")
        # These two share their code with every other mistake in the input.
        if re.match(r"Entity not found: Issue\b", message):
            return NoSuchIssueError(said)
        if "conflict on insert of Issue" in message:
            return IssueExistsError(said)
        return InvalidInputError(said) if code in ("INPUT_ERROR", "INVALID_INPUT") else otherwise(said)


def _pause(reply: httpx.Response) -> float:
    """Seconds until the spent limits are renewed, by Linear's own clock. It gives those times in milliseconds."""
    if seconds := as_integer(reply.headers.get("Retry-After")):
        return max(1, min(seconds, _LONGEST_PAUSE_SECONDS))
    resets = {
        limit: reset / 1000
        for limit in _LIMITS
        if (reset := as_integer(reply.headers.get(f"X-RateLimit-{limit}-Reset")))
    }
    spent = [reset for limit, reset in resets.items() if reply.headers.get(f"X-RateLimit-{limit}-Remaining") == "0"]
    # Points that remain may still be too few for this query.
    until = max(spent, default=resets.get("Complexity") or resets.get("Requests"))
    if until is None:
        return _DEFAULT_PAUSE_SECONDS
    return max(1, min(until - _sent_at(reply).timestamp(), _LONGEST_PAUSE_SECONDS))


def _sent_at(reply: httpx.Response) -> datetime:
    try:
        return parsedate_to_datetime(reply.headers.get("Date", ""))
    except ValueError:
        return datetime.now(UTC)
