"""`weekloop init`, typed into on a pseudo-terminal."""

import json
import os
import pty
import select
import stat
import subprocess
from contextlib import contextmanager, suppress
from datetime import time
from pathlib import Path

import pytest

from bot.cli.setup.init_wizard import EXAMPLE
from bot.cli.setup.prompts import parse_choices
from config.teams_file import load_teams
from domain.errors import InputError
from tests.support.processes import WEEKLOOP
from tests.support.slack.server import SlackServer
from tests.support.slack.workspace import APP_TOKEN, BOT_TOKEN, MANIFEST
from tests.support.telegram.server import TelegramServer
from tests.support.telegram.transport import TOKEN
from tests.support.trackers.github import GitHubServer

PATIENCE = 90


class Terminal:
    def __init__(self, descriptor, process):
        self.descriptor, self.process, self.shown, self._answered = descriptor, process, b"", 0

    def answer(self, question, line=""):
        while question.encode() not in self.shown[self._answered :]:
            self._read()
        self._answered = len(self.shown)
        os.write(self.descriptor, f"{line}\n".encode())

    def end(self):
        with suppress(OSError):  # how Linux says that the other end has closed
            while self._read():
                pass
        return self.process.wait(PATIENCE), self.shown.decode()

    def _read(self):
        assert select.select([self.descriptor], [], [], PATIENCE)[0], self.shown.decode()
        self.shown += (more := os.read(self.descriptor, 65536))
        return more


@contextmanager
def init(env):
    ours, theirs = pty.openpty()
    streams = dict.fromkeys(("stdin", "stdout", "stderr"), theirs)
    env = os.environ | {"COLUMNS": "200", "TERM": "dumb"} | env
    with subprocess.Popen([WEEKLOOP, "init"], env=env, start_new_session=True, **streams) as process:
        os.close(theirs)
        try:
            yield Terminal(ours, process)
        finally:
            process.kill()
            os.close(ours)


def addresses(*servers):
    return {name: value for server in servers for name, value in server.env.items() if name.endswith("_URL")}


def without_terminal(*arguments, env=None):
    options = {"env": os.environ | (env or {}), "stdin": subprocess.DEVNULL, "text": True}
    return subprocess.run([WEEKLOOP, *arguments], capture_output=True, check=False, **options)


def test_a_new_user_gets_from_no_tokens_to_a_set_up_that_doctor_passes():
    Path(".env").write_text("# mine\nOTHER=1\nexport TELEGRAM_BOT_TOKEN=1:revoked")
    with SlackServer() as slack, TelegramServer() as telegram, GitHubServer() as github:
        ana_in_github = github.add_member("Ana Ruiz", "ana-r")
        ana, priya = slack.add_user("Ana Ruiz"), slack.add_user("Priya Nair")
        launch, review = slack.add_chat("launch"), slack.add_chat("review")
        ana_there, factory = telegram.add_user("Ana Ruiz"), telegram.add_chat('工厂 "A"')
        with init(addresses(slack, telegram)) as terminal:
            terminal.answer("use Slack?", "y")
            terminal.answer("use Telegram?")
            terminal.answer("Paste SLACK_BOT_TOKEN", APP_TOKEN)
            terminal.answer("Paste SLACK_BOT_TOKEN", "xoxb-mistyped")
            terminal.answer("Paste SLACK_BOT_TOKEN", f" {BOT_TOKEN} ")
            terminal.answer("Paste SLACK_APP_TOKEN", APP_TOKEN)
            terminal.answer("Paste TELEGRAM_BOT_TOKEN", TOKEN)
            terminal.answer("Replace the TELEGRAM_BOT_TOKEN", "y")
            telegram.say(factory, ana_there, "/id")
            terminal.answer("Look again?", "y")
            terminal.answer("Look again?")
            terminal.answer("Which should it read?", "1, 工厂")
            terminal.answer("Where should the digest go", "#review")
            terminal.answer("the same Ana Ruiz?")
            terminal.answer("Who may approve", "ana")
            terminal.answer("somebody a group?", "y")
            terminal.answer("Who?", "priya")
            terminal.answer("Which group?", "3")
            terminal.answer("somebody else a group?")
            terminal.answer("Its name")
            terminal.answer("time zone")
            terminal.answer("language", "zh")
            terminal.answer("day and hour", "someday")
            terminal.answer("day and hour", "mon 9:30")
            terminal.answer("Add one now?", "both")
            terminal.answer("Which tracker?", "github")
            terminal.answer("address", github.settings.url)
            terminal.answer("Paste GITHUB_TOKEN", github.variables["GITHUB_TOKEN"])
            terminal.answer("Where should issues go?", "1")
            terminal.answer("Send every approved todo?")
            terminal.answer("Is that right?")
            terminal.answer("Which?", "none")
            status, shown = terminal.end()
        doctor = without_terminal("doctor", env=addresses(slack, telegram))
        assert len(telegram.unconfirmed) == 1
        assert not slack.violations + telegram.violations

    assert status == 0, shown
    assert doctor.returncode == 0, doctor.stdout
    for words in ('"socket_mode_enabled": true', "starts with xoxb-", "was refused", "weekloop serve"):
        assert words in shown
    config = Path("weekloop.toml")
    assert not [token for token in (BOT_TOKEN, APP_TOKEN, TOKEN, "mistyped") if token in shown + config.read_text()]
    assert Path(".env").read_text().splitlines() == [
        "# mine",
        "OTHER=1",
        f"SLACK_BOT_TOKEN={BOT_TOKEN}",
        f"SLACK_APP_TOKEN={APP_TOKEN}",
        f"TELEGRAM_BOT_TOKEN={TOKEN}",
        f"GITHUB_TOKEN={github.variables['GITHUB_TOKEN']}",
    ]
    assert stat.S_IMODE(Path(".env").stat().st_mode) == 0o600
    [team] = load_teams(config)
    assert (team.name, team.timezone, team.language) == ("launch", "Europe/Berlin", "zh-Hans")
    assert (team.digest_weekday, team.digest_time) == (0, time(9, 30))
    assert (team.watch, team.review, team.approvers) == ((launch, factory), review, (ana, ana_there))
    assert [(person.id, person.group) for person in team.people] == [(ana, None), (priya, factory)]
    assert (team.tracker, team.people[0].tracker_accounts) == (github.settings, (ana_in_github,))


def test_a_config_is_replaced_only_on_a_yes():
    Path("weekloop.toml").write_text("mine")
    with init({}) as terminal:
        terminal.answer("Replace it")
        status, shown = terminal.end()
    assert status == 0
    assert "Nothing was changed" in shown
    assert Path("weekloop.toml").read_text() == "mine"


def test_without_a_terminal_it_points_to_an_example_that_loads_and_prints_the_manifest():
    refused = without_terminal("init")
    assert refused.returncode == 2
    assert str(EXAMPLE) in refused.stderr
    assert not list(Path().iterdir())
    assert load_teams(EXAMPLE)[0].approvers == ("slack:U01", "telegram:42")
    assert json.loads(without_terminal("init", "--manifest").stdout) == MANIFEST


NAMES = {"slack:C1": "launch", "slack:C2": "launch-review", "telegram:-3": "Q3 plans"}


@pytest.mark.parametrize(
    ("typed", "meant"),
    [
        ("1 3", ["slack:C1", "telegram:-3"]),
        ("#Launch，q3 plans, 1", ["slack:C1", "telegram:-3"]),
        ("review", ["slack:C2"]),
        ("slack:c99", ["slack:C99"]),
    ],
)
def test_choices_are_numbers_names_or_ids(typed, meant):
    assert parse_choices(typed, NAMES) == meant


@pytest.mark.parametrize("typed", ["", "0", "4", "laun", "lunch", "slack:", pytest.param("9" * 5000, id="huge")])
def test_an_unclear_choice_is_refused(typed):
    with pytest.raises(InputError):
        parse_choices(typed, NAMES)
