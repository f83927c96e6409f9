"""The first step of `weekloop init`: asks which platforms the team uses, and tries and saves their tokens."""

import os
from contextlib import closing

from pydantic import SecretStr

from bot.cli.setup.config_writer import ENV_FILE, env_names, save_variables
from bot.cli.setup.prompts import Prompts
from bot.platforms.registry import PLATFORMS
from bot.platforms.spec import PlatformSpec, Token
from config.settings import Settings
from domain.errors import InputError, RefusedError


def set_up_tokens(ask: Prompts, settings: Settings) -> tuple[list[PlatformSpec], Settings]:
    """Return the platforms that the team uses, and settings with working tokens for them."""
    enabled = [spec for spec in PLATFORMS.values() if spec.is_enabled(settings)]
    while True:
        wanted = [s for s in PLATFORMS.values() if ask.yes(f"Does your team use {s.title}?", default=s in enabled)]
        if wanted:
            break
        ask.screen.warn("Choose at least one. To try Weekloop without either, press Ctrl-C and run weekloop demo.")
    for spec in wanted:
        ask.heading(spec.title)
        if spec not in enabled:
            if spec.app_manifest:
                print(spec.app_manifest())
            ask.screen.say(spec.setup_steps)
        for token in spec.tokens:
            settings = _with_working_token(ask, spec, token, settings)
    return wanted, settings


def _with_working_token(ask: Prompts, spec: PlatformSpec, token: Token, settings: Settings) -> Settings:
    if token.value(settings) and _token_works(ask, spec, token, settings):
        ask.screen.say(f"{token.variable} is set already, and works.", "green")
        return settings
    while True:
        typed = ask.secret(f"Paste {token.variable} (it is not shown):")
        tried = settings.model_copy(update={token.variable.lower(): SecretStr(typed)})
        if _token_works(ask, spec, token, tried):
            save_token(ask, token.variable, typed)
            return tried


def _token_works(ask: Prompts, spec: PlatformSpec, token: Token, settings: Settings) -> bool:
    if not token.fits(token.value(settings)):
        ask.screen.warn(f"That is not a {token.variable}, which {token.looks_like}.")
        return False

    def try_token() -> None:
        with closing(spec.connect(settings)) as connection:
            connection.try_token(token.variable)

    try:
        ask.retrying(try_token)
    except (RefusedError, InputError) as error:
        ask.screen.warn(f"{token.variable} was refused. {error}")
        return False
    return True


def save_token(ask: Prompts, variable: str, secret: str) -> None:
    """Save a token at once, so that stopping `init` later does not mean finding it again."""
    if variable in env_names() and not ask.yes(f"It works. Replace the {variable} in {ENV_FILE}?", default=True):
        ask.screen.warn(f"It was not saved. Set {variable} yourself before you start the bot.")
        return
    save_variables({variable: secret})
    ask.screen.say(f"It works, and is saved in {ENV_FILE}, which only you can read.", "green")
    warn_if_overridden(ask, variable, secret)


def warn_if_overridden(ask: Prompts, variable: str, saved: str | None) -> None:
    if os.environ.get(variable) and os.environ[variable] != saved:
        ask.screen.warn(f"The environment has another {variable}, which outranks {ENV_FILE}. Unset it.")
