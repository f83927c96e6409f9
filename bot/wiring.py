"""The one place where Weekloop's parts are put together."""

from collections.abc import Iterator
from contextlib import ExitStack, contextmanager

from agent.model.client import TeamModel
from agent.model.service import ModelService
from config.settings import Settings, load_settings
from domain.errors import InputError
from domain.extraction import Extractor
from domain.media import Download
from domain.models import Model
from domain.platforms import Platform, Receiver
from pipelines.core.app import App
from pipelines.inbox import pulling
from pipelines.inbox.team_inbox import TeamInbox
from pipelines.runtime.engine import Engine
from storage.database import Database


@contextmanager
def wired(db: str | None, settings: Settings | None = None) -> Iterator[tuple[App, Engine]]:
    """Open the database. Nothing runs and no platform is reached until the caller says so."""
    settings = settings or load_settings()
    database = Database(db or settings.weekloop_db)
    engine = Engine(database)
    service = ModelService(settings, database)

    def model(team: str) -> Model | None:
        return TeamModel(service, database, team) if settings.weekloop_model else None

    app = App(database, settings, engine, lambda team: extractor(settings, model(team)), model)
    try:
        yield app, engine
    finally:
        app.release_speech_model()
        service.close()
        database.close()


@contextmanager
def connected(app: App, *, receiving: bool) -> Iterator[list[Receiver]]:
    """Give the app each platform that has a token, and yield their receivers, not yet started. A worker has none."""
    platforms: dict[str, Platform] = {}
    receivers: list[Receiver] = []
    inbox = TeamInbox(app)
    with ExitStack() as closing:
        if app.settings.slack_bot_token:
            from bot.platforms.slack.platform import SlackPlatform
            from bot.platforms.slack.receiver import SlackReceiver

            slack = platforms["slack"] = SlackPlatform(app.settings)
            if receiving and app.settings.slack_app_token:
                receivers.append(SlackReceiver(slack, inbox, lambda: pulling.pull_all(app, "slack")))
        if app.settings.telegram_bot_token:
            from bot.platforms.telegram.platform import TelegramPlatform
            from bot.platforms.telegram.receiver import TelegramReceiver

            telegram = platforms["telegram"] = TelegramPlatform(app.settings)
            closing.callback(telegram.close)
            if receiving:
                receivers.append(TelegramReceiver(telegram, inbox))
        app.platforms = platforms
        yield receivers


def slack_downloads(settings: Settings) -> Download:
    if settings.slack_bot_token is None:
        raise InputError("--fetch-files needs SLACK_BOT_TOKEN. Set it in the environment or in .env.")
    from bot.platforms.slack.platform import SlackPlatform

    return SlackPlatform(settings).download


def extractor(settings: Settings, model: Model | None = None) -> Extractor:
    from agent.extractors.builtin.extractor import BuiltinExtractor

    if model is None:
        return BuiltinExtractor()
    from agent.extractors.llm import ModelExtractor

    return ModelExtractor(model, BuiltinExtractor(), settings.weekloop_model_budget, settings.weekloop_model_parallel)
