"""`stage` runs a test on both platforms; `slack_stage` and `telegram_stage` on one."""

from contextlib import closing, contextmanager

import pytest

from tests.support.speed import stop_engine_promptly


@contextmanager
def staged(platform, folder, database_url):
    from tests.live.harness import Stage
    from tests.support.slack.server import SlackServer
    from tests.support.telegram.server import TelegramServer

    with (
        {"slack": SlackServer, "telegram": TelegramServer}[platform]() as server,
        pytest.MonkeyPatch.context() as patch,
    ):
        stop_engine_promptly(patch)
        with closing(Stage(server, folder, database_url)) as stage:
            yield stage
        assert not server.violations


@pytest.fixture(params=["slack", "telegram"])
def stage(request, tmp_path, database_url):
    with staged(request.param, tmp_path, database_url) as stage:
        yield stage


@pytest.fixture
def slack_stage(tmp_path, database_url):
    with staged("slack", tmp_path, database_url) as stage:
        yield stage


@pytest.fixture
def telegram_stage(tmp_path, database_url):
    with staged("telegram", tmp_path, database_url) as stage:
        yield stage
