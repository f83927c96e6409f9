"""The model step of `weekloop init`: chooses a server and a model, tests them, shows the cost, and saves them."""

from collections.abc import Iterator, Mapping
from contextlib import closing, contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

from pydantic import SecretStr

from agent.model.discovery import ListedModel
from agent.model.service import ModelService
from bot.cli.setup.config_writer import ENV_FILE, env_names, save_variables
from bot.cli.setup.model_choice import ask_model, ask_server
from bot.cli.setup.model_cost import ask_prices, show_weekly_cost
from bot.cli.setup.model_window import settle_window
from bot.cli.setup.prompts import Prompts
from bot.cli.setup.tokens import warn_if_overridden
from bot.wiring import existing_database, wired
from config.settings import Settings
from domain.errors import InputError
from domain.teams import Language

KINDS = {
    "none": "None: the built-in extractor, which is free and sends your chat nowhere",
    "local": "A local server, such as Ollama, LM Studio, llama.cpp or vLLM",
    "hosted": "A hosted service with a key, such as OpenAI, DeepSeek or OpenRouter",
}
# What is true of one model only, and is dropped when another is chosen.
OF_THE_MODEL = ("weekloop_model_context", "weekloop_prompt_price", "weekloop_completion_price")
SAVED = ("weekloop_model", "openai_base_url", "openai_api_key", *OF_THE_MODEL)


def set_up_model(ask: Prompts, current: Settings, db: str | None, language: Language) -> None:
    """Nothing is saved before the last answer."""
    ask.heading("A language model")
    ask.screen.say("A strong model finds more todos in loose discussion. The watched chats then go to its server.")
    in_use = "none" if not current.weekloop_model else "local" if current.has_local_model else "hosted"
    kind = ask.menu("Which?", KINDS, in_use)
    if kind == "none":
        _turn_off(ask, current)
        return
    with _database(db) as location:
        if not (found := _find_working_model(ask, current, location, local=kind == "local")):
            ask.screen.say("No model was saved.")
            return
        settings, model = found
        if kind == "hosted":
            settings = ask_prices(ask, settings, model)
        with wired(location, settings) as (app, _):
            show_weekly_cost(ask.screen, app, language)
    replacing = f" in place of {current.weekloop_model}" if current.weekloop_model else ""
    if not ask.yes(f"Use {model.name}{replacing}?", default=True):
        ask.screen.say("No model was saved.")
        return
    _save(ask, {name.upper(): _as_text(getattr(settings, name)) for name in SAVED})
    ask.screen.say(f"It is saved in {ENV_FILE}, which only you can read. Restart the bot if it runs.", "green")


def _find_working_model(
    ask: Prompts, current: Settings, db: str, *, local: bool
) -> tuple[Settings, ListedModel] | None:
    settings = current
    while True:
        settings, listed = ask_server(ask, settings, local=local)
        if listed is not None:
            model = ask_model(ask, listed, settings.weekloop_model)
            is_same = (model.name, settings.model_server) == (current.weekloop_model, current.model_server)
            kept = {name: getattr(current, name) if is_same else None for name in OF_THE_MODEL}
            settings = settings.model_copy(update={"weekloop_model": model.name, **kept})
            ask.screen.say(f"Asking {model.name} one short question…")
            with wired(db, settings) as (app, _), closing(ModelService(settings, app.db)) as service:
                if not (problem := service.problem()):
                    ask.screen.say("It works.", "green")
                    return settle_window(ask, settings, service.window.ask_server()), model
            ask.screen.warn(problem)
        if not ask.yes("Try again?", default=True):
            return None


@contextmanager
def _database(db: str | None) -> Iterator[str]:
    """The team's database. Where there is none yet, a temporary one, so that `init` leaves none behind."""
    with TemporaryDirectory() as folder:
        try:
            location = existing_database(db)
        except InputError:
            if db:
                raise
            location = str(Path(folder, "weekloop.db"))
        yield location


def _turn_off(ask: Prompts, current: Settings) -> None:
    if current.weekloop_model and ask.yes(f"Stop using {current.weekloop_model}?", default=False):
        _save(ask, {"WEEKLOOP_MODEL": None})
        ask.screen.say("The model is off. Restart the bot if it runs.")
    else:
        ask.screen.say("Nothing was changed.")


def _save(ask: Prompts, values: Mapping[str, str | None]) -> None:
    if any(values.values()) or env_names() & set(values):
        save_variables(values)
    for variable, value in values.items():
        warn_if_overridden(ask, variable, value)


def _as_text(value: SecretStr | str | float | None) -> str | None:
    if isinstance(value, SecretStr):
        return value.get_secret_value()
    return None if value is None else str(value)
