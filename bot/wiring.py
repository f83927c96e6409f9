"""Builds the App from the settings: its database, workflow engine, model and extractor."""

from collections.abc import Callable, Iterator
from contextlib import ExitStack, closing, contextmanager

from bot.output.files import make_file
from bot.trackers.connections import TrackerConnections
from config.settings import Settings, load_settings
from domain.errors import InputError
from domain.extraction import Extractor
from domain.models import Model
from pipelines.core.app import App
from pipelines.runtime.engine import Engine
from storage.database import Database, sqlite_path


@contextmanager
def wired(db: str | None, settings: Settings | None = None) -> Iterator[tuple[App, Engine]]:
    """Open the database and build the App. No job runs and no platform is connected until the caller starts them."""
    settings = settings or load_settings()
    with ExitStack() as opened:
        database = opened.enter_context(closing(Database(db or settings.weekloop_db)))
        trackers = opened.enter_context(closing(TrackerConnections(settings)))
        model = opened.enter_context(_models(settings, database))
        engine = Engine(database)
        app = App(
            database,
            settings,
            engine,
            lambda team: extractor(settings, model(team)),
            make_file,
            model,
            tracker=trackers.of,
        )
        opened.callback(app.release_speech_model)
        yield app, engine


@contextmanager
def _models(settings: Settings, database: Database) -> Iterator[Callable[[str], Model | None]]:
    """Yields a function from a team's name to its model. The client is imported only if a model is named."""
    if not settings.weekloop_model:
        yield lambda _: None
        return
    from agent.model.client import TeamModel
    from agent.model.service import ModelService

    with closing(ModelService(settings, database)) as service:
        yield lambda team: TeamModel(service, database, team)


def existing_database(db: str | None) -> str:
    """The database's location, refused if there is none: in a mistyped one, an erasure would seem to succeed."""
    location = db or load_settings().weekloop_db
    if "://" not in location and not sqlite_path(location).is_file():
        raise InputError(f"There is no database at {location}. Give --db its path.")
    return location


def extractor(settings: Settings, model: Model | None = None) -> Extractor:
    from agent.extractors.builtin.extractor import BuiltinExtractor

    if model is None:
        return BuiltinExtractor()
    from agent.extractors.llm import ModelExtractor

    budget, parallel = settings.weekloop_model_budget, settings.weekloop_model_parallel
    return ModelExtractor(model, BuiltinExtractor(), budget, parallel, settings.weekloop_model_thrifty)
