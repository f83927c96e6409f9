"""Reads the lists in the folder 0.1.0, and describes today's JSON in their notation."""

import tomllib
from pathlib import Path

FOLDER = Path(__file__).with_name("0.1.0")


def pinned(name):
    return tomllib.loads((FOLDER / f"{name}.toml").read_text(encoding="utf-8"))


def leaves(value, path="$"):
    """Every plain value in parsed JSON, as pairs such as ("$.todos[].title", "Send the budget")."""
    if isinstance(value, dict):
        return [leaf for key, inner in value.items() for leaf in leaves(inner, f"{path}.{key}")]
    if isinstance(value, list):
        return [leaf for inner in value for leaf in leaves(inner, f"{path}[]")]
    return [(path, value)]


def paths(value):
    return {path for path, _ in leaves(value)}
