"""Downloads attachments. The token goes to Slack's file hosts and the configured API, and nowhere else."""

import time
from contextlib import closing
from pathlib import Path

import httpx

from bot.platforms.fields import as_integer
from bot.platforms.slack.canvases import CANVAS_TYPE
from domain.errors import ThrottledError, UnreachableError, UnreadableError
from domain.events import Attachment

MAX_REDIRECTS = 5
TIMEOUT_SECONDS = 20
MAX_SECONDS = 120

_HTML_FILES = ("text/html", CANVAS_TYPE)  # a canvas downloads as a genuine page
_SIGN_IN_MARKS = (b"signin_form", b"sign in to", b"workspace-signin")


def download(attachment: Attachment, target: Path, max_bytes: int, api_url: str, token: str) -> None:
    if not attachment.source:
        raise UnreadableError("Slack gives no address for this file.")
    if (attachment.size or 0) > max_bytes:
        raise _too_big_error(max_bytes)
    try:
        with (
            httpx.Client(timeout=TIMEOUT_SECONDS) as client,
            closing(_open(client, httpx.URL(attachment.source), httpx.URL(api_url), token)) as response,
        ):
            content = _read(response, max_bytes)
    except httpx.InvalidURL:
        raise UnreadableError("The file's address is not a URL.") from None
    except httpx.HTTPError as error:
        raise UnreachableError(f"Slack's file host cannot be reached ({type(error).__name__}).") from None
    if _is_sign_in_page(content, response.headers.get("content-type", ""), attachment):
        raise UnreadableError(
            "Slack sent its sign-in page for the file. Add the scope files:read and reinstall the app."
        )
    target.write_bytes(content)


def is_slack_host(url: httpx.URL, api: httpx.URL) -> bool:
    if (url.scheme, url.host, url.port) == (api.scheme, api.host, api.port):
        return True
    hosts = {f"{name}.{domain}" for name in ("files", "files-origin") for domain in ("slack.com", api.host)}
    return url.scheme == "https" and url.host in hosts and url.port is None


def _open(client: httpx.Client, url: httpx.URL, api: httpx.URL, token: str) -> httpx.Response:
    if not is_slack_host(url, api):
        raise UnreadableError(f"The file is kept outside Slack, at {url.host}.")
    for _ in range(MAX_REDIRECTS + 1):
        headers = {"Authorization": f"Bearer {token}"} if is_slack_host(url, api) else {}
        response = client.send(client.build_request("GET", url, headers=headers), stream=True)
        if not response.has_redirect_location:
            return response
        response.close()
        url = url.join(response.headers["location"])
        if url.scheme not in ("https", api.scheme):
            break
    raise UnreadableError("The file's address redirects too often, or away from HTTPS.")


def _read(response: httpx.Response, max_bytes: int) -> bytearray:
    if response.status_code == 429:
        raise ThrottledError(as_integer(response.headers.get("retry-after")) or 1)
    if response.is_server_error:
        raise UnreachableError(f"Slack's file host answered HTTP {response.status_code}.")
    if not response.is_success:
        raise UnreadableError(f"The file is gone, or closed to the bot (HTTP {response.status_code}).")
    content, deadline = bytearray(), time.monotonic() + MAX_SECONDS
    for chunk in response.iter_bytes():
        content += chunk
        if len(content) > max_bytes:
            raise _too_big_error(max_bytes)
        if time.monotonic() > deadline:
            raise UnreachableError(f"The file did not arrive within {MAX_SECONDS} s.")
    return content


def _is_sign_in_page(content: bytearray, content_type: str, attachment: Attachment) -> bool:
    """Whether Slack sent its sign-in page, as it does with status 200 for a token that it does not accept."""
    if attachment.mime in _HTML_FILES:
        page = content.lower()
        return b"slack" in page and b"<form" in page and any(mark in page for mark in _SIGN_IN_MARKS)
    looks_like_a_page = content[:200].lstrip().lower().startswith((b"<!doctype html", b"<html"))
    return content_type.startswith("text/html") or (looks_like_a_page and not attachment.mime.startswith("text/"))


def _too_big_error(max_bytes: int) -> UnreadableError:
    return UnreadableError(f"The file is larger than {max_bytes / 1e6:g} MB.")
