"""The part of `weekloop init` that asks for a tracker's tokens, tries them and saves them."""

from contextlib import closing

from pydantic import SecretStr

from bot.cli.setup.prompts import Prompts
from bot.cli.setup.tokens import save_token
from bot.platforms.spec import Token
from bot.trackers.registry import TRACKERS
from config.settings import Settings
from domain.errors import RefusedError, TokenError
from domain.trackers import Project, TrackerSettings


def connect_with_tokens(ask: Prompts, tracker: TrackerSettings, settings: Settings) -> tuple[Settings, list[Project]]:
    """Return settings with tokens that work, and the projects that those reach."""
    spec = TRACKERS[tracker.kind]
    # A GITHUB_TOKEN is often in the environment for another purpose, and with more access than is needed.
    question = f"Use the {spec.tokens[-1].variable} that is set already?"
    has_tokens = not spec.token_problem(settings) and ask.yes(question, default=True)
    if has_tokens and (projects := _projects(ask, tracker, settings)) is not None:
        return settings, projects
    ask.screen.say(spec.setup_steps)
    while True:
        typed = {token.variable: _ask_token(ask, token) for token in spec.tokens}
        tried = settings.model_copy(update={name.lower(): SecretStr(value) for name, value in typed.items()})
        if (projects := _projects(ask, tracker, tried)) is not None:
            for variable, value in typed.items():
                save_token(ask, variable, value)
            return tried, projects


def _ask_token(ask: Prompts, token: Token) -> str:
    while True:
        if token.variable.endswith("_EMAIL"):
            typed = ask.value(f"{token.variable}, the account's e-mail address:", str)
        else:
            typed = ask.secret(f"Paste {token.variable} (it is not shown):")
        if token.fits(typed):
            return typed
        ask.screen.warn(f"That is not a {token.variable}, which {token.looks_like}.")


def _projects(ask: Prompts, tracker: TrackerSettings, settings: Settings) -> list[Project] | None:
    """None if the tokens are refused."""
    try:
        with closing(TRACKERS[tracker.kind].connect(tracker, settings)) as connection:
            return ask.retrying(connection.projects)
    except TokenError as error:
        ask.screen.warn(str(error))
        return None
    except RefusedError as error:  # a token may reach a project that it cannot list
        ask.screen.warn(f"The projects cannot be listed, so type yours. {error}")
        return []
