"""`stage` runs a test on both platforms; `slack_stage` and `telegram_stage` on one."""

import shutil
from contextlib import closing, contextmanager

import pytest

from bot.wiring import wired
from config.settings import Settings
from pipelines.runtime.queues import QUEUES
from tests.support.speed import stop_engine_promptly


@pytest.fixture(scope="session")
def served_template(tmp_path_factory):
    """A database on which the engine has run. A first start makes its tables, and finds its queues a second late."""
    path = tmp_path_factory.mktemp("served") / "template.db"
    with wired(str(path), Settings()) as (app, engine), engine.running(app, queues=QUEUES):
        pass
    return path


@contextmanager
def staged(platform, folder, database_url):
    from tests.live.harness import Stage
    from tests.support.slack.server import SlackServer
    from tests.support.telegram.server import TelegramServer

    with {"slack": SlackServer, "telegram": TelegramServer}[platform]() as server:
        with closing(Stage(server, folder, database_url)) as stage:
            yield stage
        assert not server.violations


@pytest.fixture
def stage_on(request, tmp_path, database_url, monkeypatch):
    if database_url.startswith("sqlite") and not request.node.get_closest_marker("new_database"):
        shutil.copy(request.getfixturevalue("served_template"), database_url.removeprefix("sqlite:///"))
    stop_engine_promptly(monkeypatch)
    return lambda platform: staged(platform, tmp_path, database_url)


@pytest.fixture(params=["slack", "telegram"])
def stage(request, stage_on):
    with stage_on(request.param) as stage:
        yield stage


@pytest.fixture
def slack_stage(stage_on):
    with stage_on("slack") as stage:
        yield stage


@pytest.fixture
def telegram_stage(stage_on):
    with stage_on("telegram") as stage:
        yield stage
