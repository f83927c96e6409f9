"""Loads the prompts and word lists that ship inside a package, once each."""

import tomllib
from functools import cache
from importlib.resources import files
from typing import Any


@cache
def load_prompt(package: str, name: str) -> str:
    return (files(package) / "prompts" / f"{name}.md").read_text(encoding="utf-8").strip()


@cache
def load_toml(package: str, name: str) -> dict[str, Any]:
    return tomllib.loads((files(package) / f"{name}.toml").read_text(encoding="utf-8"))
