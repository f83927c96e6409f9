"""Downloads attachments. The token goes to Slack's file hosts and the configured API, and nowhere else."""

from contextlib import closing
from pathlib import Path

import httpx

from bot.platforms.saving import READ_TIMEOUT_SECONDS, check_size, save_response
from bot.platforms.slack.canvases import CANVAS_TYPE
from config.certificates import tls_context
from config.proxies import explaining_bad_proxy
from config.unreadable import UnreadableFileError
from domain.errors import UnreachableError
from domain.events import Attachment

MAX_REDIRECTS = 5

_HTML_FILES = ("text/html", CANVAS_TYPE)  # a canvas downloads as a genuine page
_SIGN_IN_MARKS = (b"signin_form", b"sign in to", b"workspace-signin")


def download(attachment: Attachment, target: Path, max_bytes: int, api_url: str, token: str) -> None:
    if not attachment.source:
        raise UnreadableFileError("download_withheld", platform="Slack")
    check_size(attachment.size, max_bytes)
    with explaining_bad_proxy(UnreachableError):
        client = httpx.Client(timeout=READ_TIMEOUT_SECONDS, verify=tls_context())
    try:
        with (
            client,
            closing(_open(client, httpx.URL(attachment.source), httpx.URL(api_url), token)) as response,
        ):
            save_response(response, target, max_bytes)
    except httpx.InvalidURL:
        raise UnreadableFileError("download_bad_address") from None
    except httpx.HTTPError as error:
        raise UnreachableError(f"Slack's file host cannot be reached ({type(error).__name__}).") from None
    if _is_sign_in_page(target.read_bytes(), response.headers.get("content-type", ""), attachment):
        target.unlink()
        raise UnreadableFileError("slack_file_sign_in")


def is_slack_host(url: httpx.URL, api: httpx.URL) -> bool:
    if (url.scheme, url.host, url.port) == (api.scheme, api.host, api.port):
        return True
    hosts = {f"{name}.{domain}" for name in ("files", "files-origin") for domain in ("slack.com", api.host)}
    return url.scheme == "https" and url.host in hosts and url.port is None


def _open(client: httpx.Client, url: httpx.URL, api: httpx.URL, token: str) -> httpx.Response:
    if not is_slack_host(url, api):
        raise UnreadableFileError("slack_file_outside", host=url.host)
    for _ in range(MAX_REDIRECTS + 1):
        headers = {"Authorization": f"Bearer {token}"} if is_slack_host(url, api) else {}
        response = client.send(client.build_request("GET", url, headers=headers), stream=True)
        if not response.has_redirect_location:
            return response
        response.close()
        url = url.join(response.headers["location"])
        if url.scheme not in ("https", api.scheme):
            break
    raise UnreadableFileError("download_redirected")


def _is_sign_in_page(content: bytes, content_type: str, attachment: Attachment) -> bool:
    """Whether Slack sent its sign-in page, as it does with status 200 for a token that it does not accept."""
    if attachment.mime in _HTML_FILES:
        page = content.lower()
        return b"slack" in page and b"<form" in page and any(mark in page for mark in _SIGN_IN_MARKS)
    looks_like_a_page = content[:200].lstrip().lower().startswith((b"<!doctype html", b"<html"))
    return content_type.startswith("text/html") or (looks_like_a_page and not attachment.mime.startswith("text/"))
