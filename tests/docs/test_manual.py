"""The manual stays true: its commands run, its options exist and its links lead somewhere."""

import re
import shlex
from pathlib import Path

import pytest
import typer

from bot.cli.main import cli
from bot.cli.team_selection import EXPORTS_TEAM
from bot.wiring import wired
from pipelines.core.app import TERMINAL
from pipelines.digest import review
from storage import proposals
from tests.docs import configuration
from tests.support import chats

ROOT = configuration.ROOT
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").rglob("*.md"))]
# These need a platform, a person or minutes, and are run by their own tests. Here their options are checked.
RUN_ELSEWHERE = {"serve", "worker", "init", "doctor", "import", "chat", "demo", "eval"}

each_page = pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)


def fenced_commands(page):
    blocks = re.findall(r"^```\w*\n(.*?)^```", page.read_text(encoding="utf-8"), re.DOTALL | re.MULTILINE)
    return [line for block in blocks for line in re.findall(r"^weekloop .*", block, re.MULTILINE)]


def words_of(command):
    return shlex.split(re.sub(r"[\[\]]|\.\.\.", "", command), comments=True)[1:]


@each_page
def test_every_command_and_option_named_exists(page):
    inline = re.findall(r"`(weekloop [^`]+)`", page.read_text(encoding="utf-8"))
    for line in (*fenced_commands(page), *inline):
        words, command = words_of(line), typer.main.get_command(cli)
        while hasattr(command, "commands") and words and not words[0].startswith("-"):
            assert words[0] in command.commands, line
            command = command.commands[words.pop(0)]
        known = {"--help", *(name for option in command.params for name in option.opts)}
        assert {word for word in words if word.startswith("--")} <= known, line


@pytest.mark.parametrize("page", [page for page in PAGES if fenced_commands(page)], ids=lambda page: page.name)
def test_the_commands_run_in_the_order_given(page, weekloop, tmp_path, database_url):
    export = chats.export(tmp_path / "export", *chats.FIRST_WEEK)
    Path("tasks.csv").write_text("Task,Owner,Due\nRenew the lease,Priya Nair,2026-04-01\n", encoding="utf-8")
    stand_ins = {"EXPORT": str(export), "PERSON": "Priya Nair", "FILE.csv": "tasks.csv"}
    stand_ins |= {"T-12": "T-1", "M-3": "M-1", "weekloop.db": database_url}
    weekloop("digest", export)
    with wired(database_url) as (app, _), app.transaction(EXPORTS_TEAM) as tx:
        review.drop(tx, proposals.waiting(tx.session, EXPORTS_TEAM)[0], "T-2", TERMINAL)
    assert weekloop("review", "--yes").status == 0
    assert weekloop("ask", "remember that pricing is decided on Mondays").status == 0

    for line in fenced_commands(page):
        words = ["copy.db" if "://" in word else word for word in words_of(line)]
        words = [re.sub("|".join(map(re.escape, stand_ins)), lambda found: stand_ins[found[0]], w) for w in words]
        if words[0] not in RUN_ELSEWHERE:
            ran = weekloop(*words)
            assert ran.status == 0, f"{line}\n{ran.err}"


@each_page
def test_links_and_paths_lead_somewhere(page):
    text = page.read_text(encoding="utf-8")
    links = [page.parent / target for target in re.findall(r"\]\((?!https?:)([^)#]+)", text)]
    paths = [
        ROOT / path for path in re.findall(r"`((?:agent|bot|config|domain|pipelines|storage|tests)/[\w./-]+)`", text)
    ]
    modules = [
        ROOT / f"{name.replace('.', '/')}" for name in re.findall(r"python -m ((?:tests|pipelines)[\w.]+)", text)
    ]
    assert [path for path in (*links, *paths) if not path.exists()] == []
    assert [path for path in modules if not path.exists() and not path.with_suffix(".py").exists()] == []


def test_the_readme_links_every_page():
    readme = PAGES[0].read_text(encoding="utf-8")
    assert [page.name for page in PAGES[1:] if f"(docs/{page.name})" not in readme] == []


def test_the_configuration_page_is_what_the_settings_say():
    assert configuration.PAGE.read_text(encoding="utf-8") == configuration.page()
