"""Asks for each platform's tokens, tries them, and finds out what the bot can see."""

import os
import re
from collections.abc import Callable
from contextlib import closing
from dataclasses import dataclass

from pydantic import SecretStr

from bot.cli.setup.config_writer import ENV_FILE, env_names, save_token
from bot.cli.setup.prompts import Prompts
from bot.platforms.slack import setup as slack_setup
from bot.platforms.slack.platform import SlackPlatform
from bot.platforms.telegram import setup as telegram_setup
from bot.platforms.telegram.platform import TelegramPlatform
from config.settings import Settings
from domain.errors import InputError, PlatformError, RefusedError
from domain.events import Chat
from domain.people import Person

SLACK_STEPS = """\
1. At https://api.slack.com/apps choose Create New App, From a manifest, and paste the manifest above.
2. Under Install App, install it to your workspace, and copy the bot token (xoxb-).
3. Under Basic Information, App-Level Tokens, make a token (xapp-) with the scope connections:write."""
TELEGRAM_STEPS = """\
1. Send /newbot to @BotFather, and copy the token.
2. Send it /setprivacy and choose Disable, so that the bot can read its groups."""


@dataclass(frozen=True, slots=True)
class TokenPrompt:
    field: str  # of Settings
    shape: str
    looks_like: str
    attempt: Callable[[Settings], object]  # raises PlatformError

    @property
    def variable(self) -> str:
        return self.field.upper()


@dataclass(frozen=True, slots=True)
class Service:
    name: str
    tokens: tuple[TokenPrompt, ...]
    steps: str
    invitation: str
    visible: Callable[[Settings], tuple[list[Chat], list[Person]]]
    manifest: Callable[[], str] | None = None


def _try_slack_bot(settings: Settings) -> object:
    return SlackPlatform(settings).api.get("auth.test")


def _try_slack_app(settings: Settings) -> object:
    return SlackPlatform(settings).socket_api().get("apps.connections.open")


def _try_telegram(settings: Settings) -> object:
    with closing(TelegramPlatform(settings)) as platform:
        return platform.api.identity()


def _visible_on_telegram(settings: Settings) -> tuple[list[Chat], list[Person]]:
    with closing(TelegramPlatform(settings)) as platform:
        return telegram_setup.list_chats_and_people(platform)


SERVICES = (
    Service(
        "Slack",
        (
            TokenPrompt("slack_bot_token", r"xoxb-[\w-]+", "starts with xoxb-", _try_slack_bot),
            TokenPrompt("slack_app_token", r"xapp-[\w-]+", "starts with xapp-", _try_slack_app),
        ),
        SLACK_STEPS,
        "On Slack, type /invite @weekloop in each channel that it should read or post in.",
        lambda settings: slack_setup.list_chats_and_people(SlackPlatform(settings)),
        slack_setup.manifest,
    ),
    Service(
        "Telegram",
        (TokenPrompt("telegram_bot_token", r"\d+:[\w-]+", "is a number, a colon and letters", _try_telegram),),
        TELEGRAM_STEPS,
        "On Telegram, add the bot to each group that it should read or post in, and send /id there. "
        "Approvers send it too, so that they are listed.",
        _visible_on_telegram,
    ),
)


def connect(ask: Prompts, settings: Settings) -> tuple[list[Service], Settings]:
    """The platforms that the team uses, and settings with working tokens for them."""
    while True:
        has_tokens = [service for service in SERVICES if getattr(settings, service.tokens[0].field)]
        wanted = [s for s in SERVICES if ask.yes(f"Does your team use {s.name}?", default=s in has_tokens)]
        if wanted:
            break
        ask.screen.warn("Choose at least one. To try Weekloop without either, press Ctrl-C and run weekloop demo.")
    for service in wanted:
        ask.heading(service.name)
        if service not in has_tokens:
            if service.manifest:
                print(service.manifest())
            ask.screen.say(service.steps)
        for token in service.tokens:
            settings = _with_working(ask, token, settings)
    return wanted, settings


def _with_working(ask: Prompts, token: TokenPrompt, settings: Settings) -> Settings:
    if getattr(settings, token.field) and _works(ask, token, settings):
        ask.screen.say(f"{token.variable} is set already, and works.", "green")
        return settings
    while True:
        typed = ask.secret(f"Paste {token.variable} (it is not shown):")
        tried = settings.model_copy(update={token.field: SecretStr(typed)})
        if _works(ask, token, tried):
            _keep(ask, token.variable, typed)
            return tried


def _works(ask: Prompts, token: TokenPrompt, settings: Settings) -> bool:
    if not re.fullmatch(token.shape, getattr(settings, token.field).get_secret_value().strip(), re.ASCII):
        ask.screen.warn(f"That is not a {token.variable}, which {token.looks_like}.")
        return False
    while True:
        try:
            token.attempt(settings)
        except (RefusedError, InputError) as error:
            ask.screen.warn(f"{token.variable} was refused. {error}")
            return False
        except PlatformError as error:
            ask.screen.warn(str(error))
            ask.value("Press Enter to try again, or Ctrl-C to stop.", str)
        else:
            return True


def _keep(ask: Prompts, variable: str, secret: str) -> None:
    """At once, so that stopping later does not mean finding the token again."""
    if variable in env_names() and not ask.yes(f"It works. Replace the {variable} in {ENV_FILE}?", default=True):
        ask.screen.warn(f"It was not saved. Set {variable} yourself before you start the bot.")
        return
    save_token(variable, secret)
    ask.screen.say(f"It works, and is saved in {ENV_FILE}, which only you can read.", "green")
    if os.environ.get(variable):
        ask.screen.warn(f"The environment has another {variable}, which outranks {ENV_FILE}. Unset it.")
