"""Checks traffic, both ways, against the machine-readable Bot API reference among the outside data."""

import json
import os
from functools import cache
from pathlib import Path

from domain.files import File

_PLAIN = {"Integer": int, "String": str, "Boolean": bool, "Float": (int, float), "InputFile": File}


def problems(method, parameters, result=None):
    """Empty when there is no reference to check against."""
    folder = os.environ.get("WEEKLOOP_TEST_DATA")
    if not folder:
        return []
    reference = _reference(folder)
    if method not in reference["methods"]:
        return [f"{method} is not in the Bot API"]
    described, types = reference["methods"][method], reference["types"]
    found = _in_fields(parameters, described, types, method)
    return found if result is None else found + _in_value(result, described["returns"], types, f"{method}'s result")


@cache
def _reference(folder):
    return json.loads((Path(folder) / "specs/telegram-bot-api.json").read_text(encoding="utf-8"))


def _in_fields(value, described, types, where):
    if not isinstance(value, dict):
        return [f"{where} is not an object"]
    fields = {field["name"]: field for field in described.get("fields", [])}
    found = [f"{where} lacks {name}" for name, field in fields.items() if field["required"] and name not in value]
    for name, inner in value.items():
        if name in fields:
            found += _in_value(inner, fields[name]["types"], types, f"{where}.{name}")
        else:
            found.append(f"{where} has no field {name}")
    return found


def _in_value(value, alternatives, types, where):
    return min((_as_type(value, name, types, where) for name in alternatives), key=len)


def _as_type(value, name, types, where):
    if name in _PLAIN:
        return [] if isinstance(value, _PLAIN[name]) else [f"{where} is not {name}"]
    if name.startswith("Array of "):
        if not isinstance(value, list):
            return [f"{where} is not an array"]
        return [problem for item in value for problem in _as_type(item, name.removeprefix("Array of "), types, where)]
    if subtypes := types[name].get("subtypes"):
        return _in_value(value, subtypes, types, where)
    return _in_fields(value, types[name], types, where)
