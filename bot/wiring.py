"""Builds the App from the settings: its database, workflow engine, model and extractor."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from agent.model.client import TeamModel
from agent.model.service import ModelService
from bot.output.files import make_file
from bot.trackers.connections import TrackerConnections
from config.settings import Settings, load_settings
from domain.errors import InputError
from domain.extraction import Extractor
from domain.models import Model
from pipelines.core.app import App
from pipelines.runtime.engine import Engine
from storage.database import Database


@contextmanager
def wired(db: str | None, settings: Settings | None = None) -> Iterator[tuple[App, Engine]]:
    """Open the database and build the App. No job runs and no platform is connected until the caller starts them."""
    settings = settings or load_settings()
    database = Database(db or settings.weekloop_db)
    engine = Engine(database)
    service = ModelService(settings, database)
    trackers = TrackerConnections(settings)

    def model(team: str) -> Model | None:
        return TeamModel(service, database, team) if settings.weekloop_model else None

    app = App(
        database, settings, engine, lambda team: extractor(settings, model(team)), make_file, model, tracker=trackers.of
    )
    try:
        yield app, engine
    finally:
        app.release_speech_model()
        service.close()
        trackers.close()
        database.close()


def existing_database(db: str | None) -> str:
    """The database's location, refused if there is none: in a mistyped one, an erasure would seem to succeed."""
    location = db or load_settings().weekloop_db
    if "://" not in location and not Path(location).expanduser().is_file():
        raise InputError(f"There is no database at {location}. Give --db its path.")
    return location


def extractor(settings: Settings, model: Model | None = None) -> Extractor:
    from agent.extractors.builtin.extractor import BuiltinExtractor

    if model is None:
        return BuiltinExtractor()
    from agent.extractors.llm import ModelExtractor

    budget, parallel = settings.weekloop_model_budget, settings.weekloop_model_parallel
    return ModelExtractor(model, BuiltinExtractor(), budget, parallel, settings.weekloop_model_thrifty)
