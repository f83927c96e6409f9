"""Passes button presses, forms and shortcuts to the inbox, shows their outcome, and publishes the App Home tab."""

import json
import re
from collections.abc import Callable
from dataclasses import asdict, dataclass, replace

import structlog
from slack_bolt import App
from slack_bolt.authorization import AuthorizeResult

from bot.platforms.fields import Fields, as_fields, as_name, as_rows, as_text
from bot.platforms.slack.api import SlackApi, SlackRefusedError, sdk_logger
from bot.platforms.slack.incoming import parse_incoming
from bot.platforms.slack.platform import SlackPlatform
from bot.platforms.slack.rendering import fallback_text, render_blocks, render_modal, submitted_values
from domain.cards import Block, Card, Span
from domain.errors import PlatformError, StorageError
from domain.events import Chat
from domain.platforms import Inbox, Outcome, Press

log = structlog.get_logger()


@dataclass(frozen=True, slots=True)
class ButtonOrigin:
    """Where a pressed button was. A modal carries this, so that it can be submitted after a restart."""

    data: str
    channel: str
    message: str
    thread: str


class InteractionHandler:
    def __init__(self, platform: SlackPlatform, inbox: Inbox) -> None:
        self._api = platform.api
        self._directory = platform.directory
        self._inbox = inbox

    def bolt_app(self) -> App:
        """Build a Bolt app that runs its listeners in the caller's thread, and makes no API call by itself."""
        app = App(
            name="weekloop",
            client=self._api.client,
            logger=sdk_logger(),
            authorize=lambda enterprise_id, team_id: AuthorizeResult(enterprise_id=enterprise_id, team_id=team_id),
            process_before_response=True,
            request_verification_enabled=False,  # the socket is authenticated, and its payloads are not signed
        )
        app.action(re.compile(""))(self._on_press)
        app.view("form")(self._on_submit)
        app.message_shortcut("track")(self._on_track_shortcut)
        app.error(lambda error: log.error("a press failed", exc_info=error))
        return app

    def _on_press(self, body: Fields) -> None:
        container, message = as_fields(body.get("container")), as_fields(body.get("message"))
        ts = as_name(container.get("message_ts") or message.get("ts"))
        channel = as_name(as_fields(body.get("channel")).get("id") or container.get("channel_id"))
        for action in as_rows(body.get("actions")):
            self._handle(body, _origin(as_text(action.get("value")), channel, ts, message), None)

    def _on_submit(self, body: Fields) -> None:
        view = as_fields(body.get("view"))
        self._handle(body, ButtonOrigin(**json.loads(as_text(view.get("private_metadata")))), submitted_values(view))

    def _on_track_shortcut(self, body: Fields) -> None:
        user, channel = (as_name(as_fields(body.get(name)).get("id")) for name in ("user", "channel"))
        message = as_fields(body.get("message"))
        chat = self._directory.chat(channel) or Chat(f"slack:{channel}", channel, private=True)
        if incoming := parse_incoming(message, channel, chat, self._directory, lambda _: {}):
            incoming = replace(incoming, people=(*incoming.people, *self._directory.people([user])))
        outcome = self._outcome_of(chat.id, lambda: self._inbox.track(f"slack:{user}", chat.id, incoming))
        try:
            self._show(outcome, _origin("", channel, as_name(message.get("ts")), message), user, "")
        except SlackRefusedError:  # the shortcut is offered everywhere, also where the bot is not
            self._show(outcome, ButtonOrigin("", "", "", ""), user, "")

    def _handle(self, body: Fields, origin: ButtonOrigin, values: dict[str, str] | None) -> None:
        user = as_name(as_fields(body.get("user")).get("id"))
        chat = user if origin.channel.startswith("D") else origin.channel or user
        press = Press(origin.data, f"slack:{user}", f"slack:{chat}", origin.message or None, values, opens_forms=True)
        outcome = self._outcome_of(press.chat, lambda: self._inbox.press(press))
        try:
            self._show(outcome, origin, user, as_name(body.get("trigger_id")))
        except PlatformError as error:  # the press has taken effect all the same
            log.warning("the presser could not be answered", chat=press.chat, error=str(error))
        if not origin.channel and not outcome.form:  # pressed on the home page
            publish_home(self._api, self._inbox, user)

    def _outcome_of(self, chat: str, report: Callable[[], Outcome]) -> Outcome:
        """The outcome of a press or a shortcut, or the notice that it was not saved. Slack sends neither again."""
        try:
            return report()
        except StorageError as error:
            log.warning("a press was not saved", chat=chat, error=str(error))
            return self._inbox.not_saved(chat)

    def _show(self, outcome: Outcome, origin: ButtonOrigin, user: str, trigger: str) -> None:
        if outcome.form:  # first, because the trigger lasts three seconds
            metadata = json.dumps(asdict(origin) | {"data": outcome.form.action.encode()})
            self._api.send("views.open", trigger_id=trigger, view=render_modal(outcome.form, metadata))
        if outcome.notice:
            card = Card((Block(((Span(outcome.notice),),)),))
            self._api.send(
                "chat.postEphemeral",
                channel=origin.channel or user,
                user=user,
                thread_ts=origin.thread or None,
                text=fallback_text(card),
                blocks=render_blocks(card),
            )


def publish_home(api: SlackApi, inbox: Inbox, user: str) -> None:
    """Publish a person's App Home tab. A failure is only logged: the next visit publishes it again."""
    view = {"type": "home", "blocks": render_blocks(inbox.home(f"slack:{user}"))}
    try:
        api.send("views.publish", user_id=user, view=view)
    except PlatformError as error:
        log.warning("the home page was not published", error=str(error))


def _origin(data: str, channel: str, ts: str, message: Fields) -> ButtonOrigin:
    thread = as_name(message.get("thread_ts"))
    return ButtonOrigin(data, channel, ts, "" if thread == ts else thread)
