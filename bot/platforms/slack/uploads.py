"""Uploads a file in Slack's three steps. Nobody sees anything before the last, so only that one can be in doubt."""

import httpx

from bot.platforms.fields import as_integer, as_name
from bot.platforms.slack.api import SlackApi, SlackRefusedError
from bot.platforms.slack.downloads import is_slack_host
from config.certificates import tls_context
from config.proxies import explaining_bad_proxy
from domain.errors import MissingScopeError, RefusedError, ThrottledError
from domain.files import File

TIMEOUT_SECONDS = 60


def upload(api: SlackApi, file: File, **message: object) -> str:
    """Share a file in a message with these arguments, and return the file's id. Slack does not name the message."""
    try:
        ticket = api.get("files.getUploadURLExternal", filename=file.name, length=len(file.content))
    except SlackRefusedError as error:
        raise MissingScopeError("files:write") if error.code == "missing_scope" else error from None
    _send_content(httpx.URL(as_name(ticket.get("upload_url"))), httpx.URL(api.client.base_url), file.content)
    file_id = as_name(ticket.get("file_id"))
    api.send("files.completeUploadExternal", files=[{"id": file_id, "title": file.name}], **message)
    return file_id


def _send_content(url: httpx.URL, api: httpx.URL, content: bytes) -> None:
    if not is_slack_host(url, api):
        raise RefusedError(f"The upload was directed outside Slack, to {url.host}. Check WEEKLOOP_SLACK_API_URL.")
    with explaining_bad_proxy(RefusedError):
        client = httpx.Client(timeout=TIMEOUT_SECONDS, verify=tls_context())
    try:
        with client:
            response = client.post(url, content=content)
    except httpx.HTTPError as error:
        # Refused, not retried: a firewall that lets only the API through would hold up the chat's digests for good.
        raise RefusedError(f"{url.host} cannot be reached ({type(error).__name__}). Check the network.") from None
    if response.status_code == 429:
        raise ThrottledError(as_integer(response.headers.get("retry-after")) or 1)
    if not response.is_success:
        raise RefusedError(f"{url.host} did not take the file (HTTP {response.status_code}).")
