import gc
import os
import shutil
from pathlib import Path

import pytest
from hypothesis import settings

from storage.database import Database
from tests.support import speed

# Several workers share the cores already, and idle threads of these libraries spin.
os.environ.update(OMP_NUM_THREADS="1", OPENBLAS_NUM_THREADS="1")
speed.apply()

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=100, database=None)
settings.load_profile("seeded")

pytest_plugins = [
    "tests.live.fixtures",
    "tests.support.cli",
    "tests.support.harness",
    "tests.support.model.fixtures",
    "tests.support.postgres",
    "tests.support.trackers.fixtures",
]

SETTINGS_PREFIXES = ("WEEKLOOP_", "OPENAI_", "SLACK_", "TELEGRAM_", "LINEAR_", "GITHUB_TOKEN", "JIRA_")


@pytest.fixture(autouse=True)
def private_folder(tmp_path, monkeypatch):
    """No test sees the developer's own database, config, .env or tokens."""
    monkeypatch.chdir(tmp_path)
    for name in list(os.environ):
        if name.startswith(SETTINGS_PREFIXES) and not name.startswith("WEEKLOOP_TEST_"):
            monkeypatch.delenv(name)


def pytest_generate_tests(metafunc):
    if "database_url" in metafunc.fixturenames and metafunc.definition.get_closest_marker("both_databases"):
        metafunc.parametrize("database_url", ["sqlite", "postgresql"], indirect=True)


def pytest_collection_finish():
    gc.freeze()  # what was imported stays, so the collector need not look at it again


@pytest.fixture(scope="session")
def sqlite_template(tmp_path_factory):
    path = tmp_path_factory.mktemp("template") / "template.db"
    Database(str(path)).close()
    return path


@pytest.fixture
def database_url(request, tmp_path, sqlite_template):
    """A database of this test's own, as `--db` takes it. SQLite, unless the test is marked.

    It has Weekloop's tables and no rows. With the mark `new_database` it has no tables either, and SQLite no file.
    """
    migrated = not request.node.get_closest_marker("new_database")
    if getattr(request, "param", None) == "postgresql" or request.node.get_closest_marker("postgresql"):
        return request.getfixturevalue("postgres").new_database(migrated=migrated)
    if migrated:
        shutil.copy(sqlite_template, tmp_path / "test.db")
    return f"sqlite:///{tmp_path / 'test.db'}"


@pytest.fixture(scope="session")
def outside_data():
    """Other people's data and specs, which are measured against but never committed."""
    folder = os.environ.get("WEEKLOOP_TEST_DATA")
    if not folder:
        pytest.skip("WEEKLOOP_TEST_DATA does not name the folder of outside data")
    return Path(folder)
