"""Calls GitHub's REST API: headers, redirects, pages, the pace of writes, and what each refusal means."""

import threading
from collections.abc import Iterator, Mapping
from contextlib import suppress
from email.utils import parsedate_to_datetime
from time import monotonic, sleep, time
from typing import Any, TypeVar

import httpx
from pydantic import TypeAdapter, ValidationError

from bot.output.text import one_line
from bot.trackers.github.replies import Refusal
from bot.trackers.http import TrackerHttp
from domain.errors import PlatformError, RefusedError, ThrottledError, TokenError, UnconfirmedError, UnreachableError

API_VERSION = "2022-11-28"
PAGE_SIZE = 100
SECONDS_BETWEEN_WRITES = 1.0
DEFAULT_PAUSE_SECONDS = 60
MAX_REDIRECTS = 4

T = TypeVar("T")


class NotFoundError(RefusedError):
    """HTTP 404 or 410. GitHub says the same of what is gone and of what the token may not see."""


class InvalidRequestError(RefusedError):
    """HTTP 422, after which nothing has changed."""

    def __init__(self, text: str, refusal: Refusal) -> None:
        super().__init__(text)
        self.is_about_assignee = any(field.startswith("assignee") for field in refusal.fields)


class GitHubApi:
    def __init__(self, address: str, token: str) -> None:
        headers = {
            "Authorization": f"Bearer {token}",
            "Accept": "application/vnd.github+json",
            "X-GitHub-Api-Version": API_VERSION,
        }
        self._http = TrackerHttp("GitHub", address, headers)
        self._address = httpx.URL(address)
        self._writing = threading.Lock()
        self._next_write_at = float("-inf")

    def get(self, path: str, query: Mapping[str, Any] | None = None, etag: str = "") -> httpx.Response:
        """With an ETag, the reply is an empty 304 if nothing has changed."""
        return self._send("GET", path, params=query, headers={"If-None-Match": etag} if etag else None)

    def write(self, method: str, path: str, fields: Mapping[str, Any]) -> httpx.Response:
        """Wait until a second has passed since the last write, as GitHub asks, and send this one."""
        with self._writing:
            if (wait := self._next_write_at - monotonic()) > 0:
                sleep(wait)
            try:
                return self._send(method, path, json=fields)
            finally:
                self._next_write_at = monotonic() + SECONDS_BETWEEN_WRITES

    def parse(self, reply: httpx.Response, shape: TypeAdapter[T]) -> T:
        try:
            return shape.validate_json(reply.content)
        except ValidationError:
            failure = UnreachableError if reply.request.method == "GET" else UnconfirmedError
            raise failure(f"That is not GitHub's API (HTTP {reply.status_code}). Check its `url`.") from None

    def items(self, page: httpx.Response, shape: TypeAdapter[list[T]]) -> Iterator[T]:
        """The items of this page and of those after it, each page fetched when it is reached."""
        followed = set()
        yield from self.parse(page, shape)
        while link := page.links.get("next", {}).get("url"):
            if link in followed:
                raise UnreachableError("GitHub's list leads back to one of its own pages.")
            followed.add(link)
            page = self.get(self._own_address(page, link))
            yield from self.parse(page, shape)

    def close(self) -> None:
        self._http.close()

    def _send(self, method: str, path: str, params: Mapping[str, Any] | None = None, **options: Any) -> httpx.Response:
        """A write goes on to a new address with the same method, except after a 302 or 303: it may have been done."""
        for _ in range(MAX_REDIRECTS + 1):
            reply = self._http.send(method, path, writes=method != "GET", params=params, **options)
            if reply.is_success or reply.status_code == 304:
                return reply
            if not reply.has_redirect_location or (method != "GET" and reply.status_code in (302, 303)):
                raise _error_of(reply)
            path = self._own_address(reply, reply.headers["Location"])
            params = None if httpx.URL(path).query else params
        raise UnreachableError("GitHub keeps redirecting the request.")

    def _own_address(self, reply: httpx.Response, link: str) -> str:
        """The link as a whole address, if it stays on the configured server: the token goes with every request."""
        with suppress(httpx.InvalidURL, ValueError):
            target = reply.url.join(link)
            if (target.scheme, target.netloc, target.userinfo) == (self._address.scheme, self._address.netloc, b""):
                return str(target)
        raise RefusedError("GitHub's reply leads to another server, which is not given the token. Check its `url`.")


def _error_of(reply: httpx.Response) -> PlatformError:
    try:
        refusal = Refusal.model_validate_json(reply.content)
    except ValidationError:
        refusal = Refusal()
    status, reason = reply.status_code, one_line(refusal.message)[:200].rstrip(".")
    fields = f" ({', '.join(refusal.fields)})" if refusal.fields else ""
    text = f"GitHub refused the request (HTTP {status}): {reason or 'it gave no reason'}{fields}."
    if reply.has_redirect_location:
        return UnconfirmedError(f"GitHub answered a write with a redirect (HTTP {status}). Check its `url`.")
    if status in (403, 429) and (seconds := _pause_asked_by(reply, reason)):
        return ThrottledError(seconds)
    if status == 401:
        return TokenError("GitHub does not accept GITHUB_TOKEN. It is wrong or has expired, so replace it.")
    if status == 403 and "not accessible" in reason:
        return RefusedError('GITHUB_TOKEN lacks a permission. Give it "Read and write" for the repository\'s Issues.')
    if status in (404, 410):
        return NotFoundError(text)
    return InvalidRequestError(text, refusal) if status == 422 else RefusedError(text)


def _pause_asked_by(reply: httpx.Response, reason: str) -> float | None:
    headers = reply.headers
    with suppress(KeyError, ValueError):
        return max(int(headers["Retry-After"]), 1)
    is_used_up = headers.get("X-RateLimit-Remaining") == "0"
    if is_used_up:
        with suppress(KeyError, ValueError):
            # By GitHub's own clock, in case ours is wrong.
            now = parsedate_to_datetime(headers["Date"]).timestamp() if "Date" in headers else time()
            return max(int(headers["X-RateLimit-Reset"]) - now, 1)
    is_throttled = is_used_up or reply.status_code == 429 or "rate limit" in reason.lower()
    return DEFAULT_PAUSE_SECONDS if is_throttled else None
