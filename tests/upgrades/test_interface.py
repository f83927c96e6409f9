"""What people type and scripts read in 0.1.0 is still there. Anything may be added."""

import csv
import dataclasses
import tomllib
from importlib.util import find_spec
from pathlib import Path

import pytest
import time_machine
import typer

from bot.cli.main import cli
from config.settings import Settings
from config.teams_file import load_teams
from domain import cards, errors, platforms
from tests.commands.reading import meaning
from tests.support.paths import ROOT
from tests.upgrades.pins import FOLDER, paths, pinned
from tests.upgrades.waiting import RESTARTED, unpack

INTERFACE = pinned("interface")


def test_the_entry_point_stays():
    project = tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))["project"]
    assert project["scripts"]["weekloop"] == "bot.cli.main:main"


@pytest.mark.parametrize("module", INTERFACE["runnable_modules"])
def test_a_module_that_the_manual_runs_stays(module):
    found = find_spec(module)
    if found.submodule_search_locations:
        assert find_spec(f"{module}.__main__")
    else:
        assert '__name__ == "__main__"' in Path(found.origin).read_text(encoding="utf-8")


@pytest.mark.parametrize("line", INTERFACE["commands"])
def test_a_command_keeps_its_options_and_arguments(line):
    command, released = typer.main.get_command(cli), INTERFACE["commands"][line]
    for word in line.split()[1:]:
        command = command.commands[word]
    options = {name for parameter in command.params for name in (*parameter.opts, *parameter.secondary_opts)}
    assert set(released["options"].split()) - options == set()
    arguments = [parameter for parameter in command.params if parameter.param_type_name == "argument"]
    assert len(arguments) >= released.get("arguments", 0)


def test_the_environment_variables_stay():
    assert set(INTERFACE["variables"]) - {name.upper() for name in Settings.model_fields} == set()


def test_a_config_file_with_every_key_loads():
    """An unknown key is an error."""
    assert [team.name for team in load_teams(FOLDER / "weekloop.toml")] == ["launch", "studio", "shop"]


@time_machine.travel(RESTARTED)
def test_what_scripts_read_keeps_its_fields(weekloop, tmp_path, subtests):
    database = unpack(tmp_path / "waiting.db")
    for line, fields in INTERFACE["json"].items():
        with subtests.test(line):
            assert set(fields) - paths(weekloop(*line.split()[1:], "--db", database).json) == set()

    sheet = weekloop("todos", "--team", "launch", "--format", "csv", "--db", database).out.removeprefix("\ufeff")
    columns = INTERFACE["csv_columns"]
    assert next(csv.reader(sheet.splitlines()))[: len(columns)] == columns


def test_chat_commands_mean_what_they_did():
    released = [(words, meant) for meant, ways in pinned("chat_commands").items() for words in ways]
    assert [(words, meaning(words)) for words, _ in released] == released


@pytest.mark.parametrize(("area", "module"), [("cards", cards), ("errors", errors), ("platforms", platforms)])
def test_what_a_platform_adapter_is_written_against_keeps_its_names(area, module):
    for name, released in INTERFACE["adapters"][area].items():
        found = getattr(module, name)
        assert set(released.get("members", "").split()) - set(dir(found)) == set(), name
        if "fields" in released:  # they are also given by position
            fields = released["fields"].split()
            assert [field.name for field in dataclasses.fields(found)][: len(fields)] == fields, name
        if "base" in released:
            assert issubclass(found, getattr(module, released["base"])), name
