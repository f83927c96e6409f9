"""A client for Slack's Web API. It sends each call once, and raises failures as PlatformErrors."""

import logging
from collections.abc import Iterator, Mapping
from contextlib import suppress
from datetime import UTC, datetime, timedelta
from email.utils import parsedate_to_datetime
from http.client import HTTPException
from urllib.error import URLError

from slack_sdk import WebClient
from slack_sdk.errors import SlackApiError
from slack_sdk.web import SlackResponse

from bot.platforms.fields import Fields, as_fields, as_integer, as_name
from bot.platforms.slack.pacing import Pacer
from config.certificates import tls_context
from domain.errors import PlatformError, RefusedError, ThrottledError, UnconfirmedError, UnreachableError

TIMEOUT_SECONDS = 15
PAGE_SIZE = 500
MAX_THROTTLED_RETRIES = 10  # for one page; then the caller's own schedule takes over
LONGEST_WAIT_SECONDS = 120

BAD_TOKEN = frozenset(
    {"invalid_auth", "not_authed", "token_revoked", "token_expired", "account_inactive", "not_allowed_token_type"}
)
NOT_INVITED = frozenset({"not_in_channel", "channel_not_found"})  # a private channel is "not found" from outside

_THROTTLED = frozenset({"ratelimited", "rate_limited"})
_SERVER_ERRORS = frozenset({"internal_error", "fatal_error", "request_timeout", "service_unavailable"})
_WRITES = frozenset({"chat.postMessage", "chat.update", "files.completeUploadExternal"})
_INVITE = "The bot is not in this channel. Check the channel's id, and type /invite @weekloop there."
_NO_FILES = "The workspace does not allow this file. Ask an admin to allow it."
_FIXES = {
    **dict.fromkeys(NOT_INVITED, _INVITE),
    "is_archived": "The channel is archived. Unarchive it, or name another in the config.",
    "user_not_found": "There is no such Slack account. Correct it in the config.",
    "user_disabled": "This person's account is deactivated. Name somebody else.",
    "message_not_found": "The message was deleted. Ask the bot for a new one.",
    **dict.fromkeys(
        ("file_uploads_disabled", "file_uploads_except_images_disabled", "file_type_not_allowed"), _NO_FILES
    ),
    "storage_limit_reached": "The workspace has no room for more files. Delete some.",
    "messages_tab_disabled": "Turn on the Messages tab under App Home in the app's settings.",
}


class SlackRefusedError(RefusedError):
    def __init__(self, method: str, reply: Fields) -> None:
        self.code = as_name(reply.get("error"))
        self.scope = as_name(reply.get("needed")).partition(",")[0]
        super().__init__(f"{self._fix(method)} (Slack: {self.code})")

    def _fix(self, method: str) -> str:
        is_socket = method == "apps.connections.open"
        if is_socket and self.code in BAD_TOKEN | {"missing_scope"}:
            return "Make an app-level token with connections:write under Basic Information, and set SLACK_APP_TOKEN."
        if self.code in BAD_TOKEN:
            return "The token is not valid. Reinstall the app, and set SLACK_BOT_TOKEN to its xoxb- token."
        if self.code == "missing_scope":
            return f"Add the scope {self.scope} under OAuth & Permissions, and reinstall the app."
        if self.code.startswith("restricted_action"):
            return "Posting here is restricted. Ask an admin to let the bot post, or name another channel."
        return _FIXES.get(self.code, f"Slack refused {method}. `weekloop doctor` checks the app's set-up.")


def sdk_logger() -> logging.Logger:
    """A silent logger for the SDK: its debug lines hold chat text, and whoever catches a failure reports it."""
    logger = logging.getLogger("weekloop.slack_sdk")
    logger.setLevel(logging.CRITICAL)
    return logger


class SlackApi:
    clock_lead = timedelta()  # how far our clock was ahead of Slack's at the latest reply

    def __init__(self, url: str, token: str, timeout: int = TIMEOUT_SECONDS) -> None:
        # By default the SDK sends again after a dropped connection, which posts twice.
        self.client = WebClient(
            token, url.rstrip("/") + "/", timeout, ssl=tls_context(), retry_handlers=[], logger=sdk_logger()
        )
        self._pacers: dict[str, Pacer] = {}  # by method, as Slack counts

    def get(self, method: str, **arguments: object) -> Fields:
        return as_fields(self.request(method, params=arguments).data)

    def send(self, method: str, **arguments: object) -> Fields:
        """Call a method with a JSON body, as nested arguments require."""
        body = {name: value for name, value in arguments.items() if value is not None}
        return as_fields(self.request(method, body=body).data)

    def pages(self, method: str, *, wait_if_throttled: bool = True, **arguments: object) -> Iterator[Fields]:
        """Yield every page of a listing, waiting out rate limits if asked to. A short or empty page is not the end."""
        cursor, get_page = None, self._get_paced if wait_if_throttled else self.get
        while True:
            page = get_page(method, **arguments, limit=PAGE_SIZE, cursor=cursor)
            yield page
            if not (cursor := as_name(as_fields(page.get("response_metadata")).get("next_cursor"))):
                return

    def clock_lag(self) -> timedelta:
        """Ask Slack for the time, and return how far our clock is behind. Zero if it is not."""
        self.request("auth.test")
        return max(-self.clock_lead, timedelta())

    def request(
        self, method: str, params: Mapping[str, object] | None = None, body: Mapping[str, object] | None = None
    ) -> SlackResponse:
        try:
            response = self.client.api_call(method, params=dict(params or {}), json=dict(body) if body else None)
        except SlackApiError as error:
            raise to_platform_error(method, error.response) from None
        except URLError as error:  # urllib raises this only before the whole request has gone out
            raise UnreachableError(f"Slack cannot be reached: {error.reason}. Check the network.") from None
        except (OSError, HTTPException, UnicodeDecodeError) as error:
            raise _no_answer_error(method, type(error).__name__) from None
        with suppress(ValueError, TypeError):
            sent = parsedate_to_datetime(header(response, "date") or "")
            self.clock_lead = datetime.now(UTC) - sent
        return response

    def _get_paced(self, method: str, **arguments: object) -> Fields:
        pacer = self._pacers.setdefault(method, Pacer())
        for _ in range(MAX_THROTTLED_RETRIES):
            pacer.wait_for_turn()
            try:
                return self.get(method, **arguments)
            except ThrottledError as error:
                if error.seconds > LONGEST_WAIT_SECONDS:
                    raise
                pacer.throttled(error.seconds)
        pacer.wait_for_turn()
        return self.get(method, **arguments)


def to_platform_error(method: str, response: SlackResponse) -> PlatformError:
    reply = as_fields(response.data)
    code = as_name(reply.get("error"))
    if response.status_code == 429 or code in _THROTTLED:
        return ThrottledError(as_integer(header(response, "retry-after")) or 1)
    if response.status_code >= 500 or code in _SERVER_ERRORS:
        return _no_answer_error(method, code if code.isidentifier() else f"HTTP {response.status_code}")
    if code.isidentifier():
        return SlackRefusedError(method, reply)
    if response.status_code >= 400:
        return SlackRefusedError(method, {"error": f"HTTP {response.status_code}"})
    return _no_answer_error(method, "the reply was not JSON")


def header(response: SlackResponse, name: str) -> str | None:
    return next((str(value) for key, value in response.headers.items() if key.lower() == name), None)


def _no_answer_error(method: str, cause: str) -> PlatformError:
    kind = UnconfirmedError if method in _WRITES else UnreachableError
    return kind(f"Slack did not answer {method} ({cause}).")
