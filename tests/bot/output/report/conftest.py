import shutil
from contextlib import ExitStack

import pytest

from tests.bot.output.report.browser import started


@pytest.fixture(scope="session")
def browser(tmp_path_factory):
    chromium = next(filter(None, map(shutil.which, ("chromium", "chromium-browser", "google-chrome"))), None)
    chromedriver = shutil.which("chromedriver")
    if not chromium or not chromedriver:
        pytest.skip("Chromium and ChromeDriver are not on PATH (Debian: chromium chromium-driver)")
    with ExitStack() as stack:
        with pytest.MonkeyPatch.context() as patch:
            patch.setenv("no_proxy", "localhost")  # the driver is on this machine
            browser = stack.enter_context(started(chromium, chromedriver, tmp_path_factory.mktemp("profile")))
        yield browser


@pytest.fixture
def report(team, weekloop, tmp_path):
    def write():
        with team.transaction() as tx:
            tx.row.first_served = None  # known from exports alone, so the report is as of its last digest
        ran = weekloop("report")
        assert ran.status == 0, ran.err
        return tmp_path / "weekloop-report.html"

    return write
