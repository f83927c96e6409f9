"""Terminal prompts for `weekloop init`, each repeated until its answer is valid."""

import re
import sys
from collections.abc import Callable, Iterable, Mapping
from getpass import getpass
from select import select
from typing import TypeVar

from bot.cli.terminal.screen import Screen
from config.values import read_platform_id
from domain.errors import InputError, PlatformError, RefusedError, WeekloopError
from domain.platform_traits import is_platform_id

MAX_LISTED = 40

Answer = TypeVar("Answer")
Key = TypeVar("Key", bound=str)


class StoppedError(WeekloopError):
    def __init__(self) -> None:
        super().__init__("Stopped, and no config was written. Run `weekloop init` to start again.")


class Prompts:
    def __init__(self, screen: Screen) -> None:
        self.screen = screen

    def heading(self, text: str) -> None:
        self.screen.say()
        self.screen.say(text, "bold")

    def value(self, question: str, read: Callable[[str], Answer], default: str = "") -> Answer:
        """Ask a question and parse the answer with `read`, which raises InputError to have it asked again."""
        while True:
            typed = self.screen.ask(f"{question} [{default}]" if default else question)
            if typed is None:
                raise StoppedError
            try:
                return read(typed or default)
            except InputError as error:
                self.screen.warn(str(error))

    def yes(self, question: str, *, default: bool) -> bool:
        def read(typed: str) -> bool:
            if typed.lower() not in ("", "y", "yes", "n", "no"):
                raise InputError("Answer y or n.")
            return typed.lower().startswith("y") if typed else default

        return self.value(f"{question} {'[Y/n]' if default else '[y/N]'}", read)

    def offer(self, question: str, seconds: float) -> str:
        """The answer in lower case. It is empty after `seconds`, so that a script which expects no offer still ends."""
        print(f"{question} [no, after {seconds:g} s] ", end="", flush=True)
        try:
            if select([sys.stdin], [], [], seconds)[0]:
                return sys.stdin.readline().strip().lower()
        except (OSError, KeyboardInterrupt):
            pass
        self.screen.say()
        return ""

    def retrying(self, request: Callable[[], Answer]) -> Answer:
        """Make a request to a service, and offer to repeat it after an outage. A refusal is raised."""
        while True:
            try:
                return request()
            except RefusedError:
                raise
            except PlatformError as error:
                self.screen.warn(str(error))
                self.value("Press Enter to try again, or Ctrl-C to stop.", str)

    def secret(self, question: str) -> str:
        try:
            return getpass(f"{question} ").strip().strip("\"'")
        except (EOFError, KeyboardInterrupt):
            self.screen.say()
            raise StoppedError from None

    def numbered(self, lines: Iterable[str]) -> None:
        for number, line in enumerate(lines, 1):
            self.screen.say(f"{number:>4}. {line}")

    def menu(self, question: str, options: Mapping[Key, str], default: str) -> Key:
        """List the options' descriptions, and ask for the number or the key of one."""
        by_answer = {answer: key for number, key in enumerate(options, 1) for answer in (str(number), key)}

        def read(typed: str) -> Key:
            if typed.lower() not in by_answer:
                raise InputError("Answer with a number from the list, or press Ctrl-C to stop.")
            return by_answer[typed.lower()]

        self.numbered(options.values())
        return self.value(question, read, default)

    def show(self, names: Mapping[str, str]) -> None:
        """Number the choices, which are given as names by id."""
        listed = list(names.items())[:MAX_LISTED]
        self.numbered(name if name.startswith(key) else f"{name}  ({key})" for key, name in listed)
        if len(names) > MAX_LISTED:
            self.screen.say(f"      and {len(names) - MAX_LISTED:,} more, which you can choose by name")

    def several(self, question: str, names: Mapping[str, str], default: str = "") -> list[str]:
        return self.value(question, lambda typed: parse_choices(typed, names), default)

    def one(self, question: str, names: Mapping[str, str], default: str = "") -> str:
        return self.value(question, lambda typed: _parse_one(typed, names), default)

    def optional(self, question: str, names: Mapping[str, str]) -> str | None:
        return self.value(question, lambda typed: _parse_one(typed, names) if typed else None)


def _parse_one(typed: str, names: Mapping[str, str]) -> str:
    first, *others = parse_choices(typed, names)
    if others:
        raise InputError("Choose just one.")
    return first


def parse_choices(typed: str, names: Mapping[str, str]) -> list[str]:
    """The ids that typed numbers, names or ids refer to. An id need not be among those listed."""
    only_numbers = re.fullmatch(r"[\d\s,，、.]*", typed)
    parts = re.findall(r"\d+", typed) if only_numbers else [part.strip() for part in re.split("[,，、]", typed)]
    if not any(parts):
        raise InputError("Type a number from the list, a name, or an id such as slack:C0123.")
    return list(dict.fromkeys(_parse_choice(part, names) for part in parts if part))


def _parse_choice(part: str, names: Mapping[str, str]) -> str:
    if part.isdecimal() and len(part) < 6 and 1 <= int(part) <= len(names):
        return list(names)[int(part) - 1]
    if part in names:
        return part
    if is_platform_id(part):
        return read_platform_id(part)
    wanted = part.lstrip("#@").casefold()
    exact = [key for key, name in names.items() if name.casefold() == wanted]
    matches = exact or [key for key, name in names.items() if wanted in name.casefold() and not wanted.isdecimal()]
    if len(matches) == 1:
        return matches[0]
    if matches:
        options = " or ".join(f"{names[key]} ({key})" for key in matches[:5])
        raise InputError(f'"{part}" could be {options}. Type the id.')
    raise InputError(f'"{part}" is not in the list. Type a number, a name or an id, with commas between several.')
