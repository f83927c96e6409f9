"""The manual stays true: its commands run, and its options, links, paths and names exist."""

import re
import shlex
from pathlib import Path

import pytest
import typer

from bot.cli.main import cli
from bot.wiring import wired
from pipelines.core.app import TERMINAL
from pipelines.digest import review
from storage import proposals
from storage.teams import EXPORTS_TEAM
from tests.docs import command_line, configuration
from tests.support import chats
from tests.support.paths import ROOT

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").rglob("*.md"))]
# These need a platform, a person or minutes, and are run by their own tests. Here their options are checked.
RUN_ELSEWHERE = {"serve", "worker", "init", "doctor", "import", "chat", "demo", "eval"}

FOLDERS = ("agent", "bot", "config", "domain", "pipelines", "storage", "tests")
PATH = rf"(?:{'|'.join(FOLDERS)}|docs|\.ci)/[\w./-]+"
FENCED = re.compile(r"^ *```\w*\n(.*?)^ *```", re.DOTALL | re.MULTILINE)


def name_of(page):
    return page.relative_to(ROOT).as_posix()


each_page = pytest.mark.parametrize("page", PAGES, ids=name_of)


def fenced_commands(page):
    blocks = FENCED.findall(page.read_text(encoding="utf-8"))
    return [line for block in blocks for line in re.findall(r"^ *(weekloop .*)", block, re.MULTILINE)]


def anchors_of(page):
    """The anchors that GitHub gives to the page's headings."""
    headings = re.findall(r"^#+ (.*)", FENCED.sub("", page.read_text(encoding="utf-8")), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


def words_of(command):
    return shlex.split(re.sub(r"[\[\]]|\.\.\.| > \S+", "", command), comments=True)[1:]


@each_page
def test_every_command_and_option_named_exists(page):
    inline = re.findall(r"`(weekloop [^`]+)`", page.read_text(encoding="utf-8"))
    for line in (*fenced_commands(page), *inline):
        words, command = words_of(line), typer.main.get_command(cli)
        while hasattr(command, "commands") and words and not words[0].startswith("-"):
            assert words[0] in command.commands, line
            command = command.commands[words.pop(0)]
        known = {"--help", *(name for option in command.params for name in (*option.opts, *option.secondary_opts))}
        assert {word for word in words if word.startswith("--")} <= known, line


@pytest.mark.parametrize("page", [page for page in PAGES if fenced_commands(page)], ids=name_of)
def test_the_commands_run_in_the_order_given(page, weekloop, tmp_path, database_url):
    export = chats.export(tmp_path / "export", *chats.FIRST_WEEK)
    Path("tasks.csv").write_text("Task,Owner,Due\nRenew the lease,Priya Nair,2026-04-01\n", encoding="utf-8")
    stand_ins = {"EXPORT": str(export), "PERSON": "Priya Nair"}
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
def test_links_lead_to_a_file_and_a_heading(page):
    for target, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", page.read_text(encoding="utf-8")):
        linked = page.parent / target if target else page
        assert linked.exists(), target
        assert not anchor or anchor in anchors_of(linked), f"{target}#{anchor}"


@each_page
def test_paths_and_modules_exist(page):
    text = page.read_text(encoding="utf-8")
    assert [path for path in re.findall(f"`({PATH})`", text) if not (ROOT / path).exists()] == []
    modules = [ROOT / name.replace(".", "/") for name in re.findall(r"python -m ((?:tests|pipelines)[\w.]+)", text)]
    assert [path for path in modules if not path.exists() and not path.with_suffix(".py").exists()] == []


@each_page
def test_a_name_said_to_be_in_a_file_is_there(page):
    for name, path in re.findall(rf"`(\w+)`\s+in\s+`({PATH}\.py)`", page.read_text(encoding="utf-8")):
        assert re.search(rf"\b{name}\b", (ROOT / path).read_text(encoding="utf-8")), f"{name} in {path}"


def test_pages_that_the_source_names_exist():
    sources = [path for folder in FOLDERS for kind in ("py", "toml") for path in (ROOT / folder).rglob(f"*.{kind}")]
    read = (path.read_text(encoding="utf-8") for path in sources)
    named = {name for text in read for name in re.findall(r"\bdocs/[\w/-]+\.md", text)}
    assert named
    assert [name for name in named if not (ROOT / name).exists()] == []


def test_the_readme_links_every_page():
    readme = PAGES[0].read_text(encoding="utf-8")
    assert [name_of(page) for page in PAGES[1:] if f"({name_of(page)})" not in readme] == []


@pytest.mark.parametrize("writer", [configuration, command_line], ids=lambda writer: writer.PAGE.name)
def test_a_generated_page_is_up_to_date(writer):
    assert writer.PAGE.read_text(encoding="utf-8") == writer.page(), f"Run: python -m {writer.__name__}"
