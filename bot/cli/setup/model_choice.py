"""Asks for a model server's address and key, and for one of its models."""

from collections.abc import Sequence
from contextlib import closing
from urllib.parse import urlsplit

from pydantic import SecretStr

from agent.model.discovery import ListedModel, listed_models
from agent.model.errors import OutageError
from agent.model.transport import OpenAITransport
from bot.cli.setup.prompts import MAX_LISTED, Prompts
from config.settings import OPENAI_SERVER, Settings, is_sent_in_clear
from domain.errors import InputError

OLLAMA_SERVER = "http://localhost:11434/v1"
MAX_SUGGESTED = 8


def ask_server(ask: Prompts, current: Settings, *, local: bool) -> tuple[Settings, list[ListedModel] | None]:
    """The settings with the address and the key, and the server's models. None for those if it cannot be reached."""
    usual = OLLAMA_SERVER if local else OPENAI_SERVER
    is_offered = current.openai_base_url and current.has_local_model == local and "@" not in current.model_server
    address = ask.value("The server's address:", str, current.model_server if is_offered else usual)
    settings = current.model_copy(update={"openai_base_url": address})
    if is_sent_in_clear(settings.model_server):
        ask.screen.warn("With http://, the key and your chat travel unencrypted. Use https:// if the server has it.")
    known = current.openai_api_key if settings.model_server == current.model_server else None  # never another's key
    enter = ", or press Enter to keep the one that is set" if known else ", or press Enter if it needs none" * local
    typed = ask.secret(f"Paste its key (it is not shown){enter}:")
    settings = settings.model_copy(update={"openai_api_key": SecretStr(typed) if typed else known})
    try:
        return _with_models(settings)
    except OutageError as error:
        ask.screen.warn(str(error))
        return settings, None


def ask_model(ask: Prompts, listed: Sequence[ListedModel], current: str | None) -> ListedModel:
    listed = sorted(listed, key=lambda model: model.name)
    ask.screen.say("The server has these models:" if listed else "The server gave no list of models.")
    ask.numbered(model.name for model in listed[:MAX_LISTED])
    if len(listed) > MAX_LISTED:
        ask.screen.say(f"      and {len(listed) - MAX_LISTED:,} more, which you can choose by part of their name")
    names = [model.name for model in listed]
    default = current if current and (current in names or not names) else names[0] if len(names) == 1 else ""
    return ask.value("Which model?", lambda typed: read_model(typed, listed), default)


def read_model(typed: str, listed: Sequence[ListedModel]) -> ListedModel:
    """The model with this number or name, or with this as part of its name. An unlisted name is taken as it is."""
    if not typed:
        raise InputError("Type the model's name, or its number in the list.")
    if typed in map(str, range(1, len(listed) + 1)):
        return listed[int(typed) - 1]
    matches = [m for m in listed if m.name == typed] or [m for m in listed if typed.lower() in m.name.lower()]
    if len(matches) > 1:
        names = ", ".join(model.name for model in matches[:MAX_SUGGESTED]) + ", …" * (len(matches) > MAX_SUGGESTED)
        raise InputError(f'"{typed}" could be {names}. Type more of its name.')
    return matches[0] if matches else ListedModel(typed)


def _with_models(settings: Settings) -> tuple[Settings, list[ListedModel]]:
    """Lists the models. An address without a path gets `/v1` if the list is there."""
    with closing(OpenAITransport(settings)) as server:
        listed = listed_models(server)
    if not listed and not urlsplit(settings.model_server).path:
        longer, listed = _with_models(settings.model_copy(update={"openai_base_url": f"{settings.model_server}/v1"}))
        settings = longer if listed else settings
    return settings.model_copy(update={"openai_base_url": settings.model_server}), listed
