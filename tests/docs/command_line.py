"""Writes docs/reference/command-line.md from the commands' own help: python -m tests.docs.command_line"""

from typing import Literal, get_args, get_origin

import typer
from typer.core import TyperArgument

from bot.cli.main import cli
from tests.support.paths import ROOT

PAGE = ROOT / "docs" / "reference" / "command-line.md"
SHARED = ("--team", "--db", "--config")
TEXT = """\
# Command line

<!-- Written by `python -m tests.docs.command_line`. Change the help in bot/cli/, not here. -->

`weekloop --help` lists the commands, and `weekloop --version` prints the version. Every command takes `--help`.

The exit status is 0 when a command did its work, 2 for bad input or settings, and 1 for anything else.
[JSON output](json.md) describes what `--json` prints.

Many commands share these options:

{shared}

{commands}
"""


def commands(group, name):
    """Each command that can be run, with its full name."""
    for word, command in group.commands.items():
        if hasattr(command, "commands"):
            yield from commands(command, f"{name} {word}")
        else:
            yield f"{name} {word}", command


def spelled(parameter):
    if isinstance(parameter, TyperArgument):
        name = parameter.name.upper()
        return parameter.metavar or (name if parameter.required else f"[{name}]")
    names = ", ".join([*parameter.opts, *parameter.secondary_opts])
    return names if parameter.is_flag else f"{names} {parameter.metavar or 'VALUE'}"


def meaning(parameter):
    choices = ", ".join(f"`{choice}`" for choice in choices_of(parameter.type_descriptor.annotation))
    words = [parameter.help, choices and f"One of {choices}."]
    if parameter.default and not parameter.is_flag:
        words.append(f"[default: {parameter.default}]")
    return " ".join(filter(None, words))


def choices_of(annotation):
    return get_args(annotation) if get_origin(annotation) is Literal else ()


def table(parameters):
    rows = [f"| `{spelled(parameter)}` | {meaning(parameter)} |" for parameter in parameters]
    return "\n".join(["| Argument or option | Meaning |", "|---|---|", *rows])


def section(name, command):
    own = [parameter for parameter in command.params if parameter.opts[0] not in SHARED]
    shared = [f"`{parameter.opts[0]}`" for parameter in command.params if parameter not in own]
    parts = [f"## `{name}`", command.help, own and table(own), shared and f"Shared options: {', '.join(shared)}."]
    return "\n\n".join(filter(None, parts))


def page():
    found = dict(commands(typer.main.get_command(cli), "weekloop"))
    shared = [parameter for parameter in found["weekloop digest"].params if parameter.opts[0] in SHARED]
    return TEXT.format(shared=table(shared), commands="\n\n".join(map(section, found, found.values())))


if __name__ == "__main__":
    PAGE.write_text(page(), encoding="utf-8")
