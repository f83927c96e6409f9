"""Fits JSON schemas to the subset that servers enforce."""

from collections.abc import Mapping
from typing import Any


def is_strict(schema: object) -> bool:
    """Whether every object is closed and requires all its properties. OpenAI enforces only such a schema."""
    if isinstance(schema, list):
        return all(map(is_strict, schema))
    if not isinstance(schema, Mapping):
        return True
    if schema.get("type") == "object":
        all_required = set(schema.get("required", ())) == set(schema.get("properties", ()))
        if not all_required or schema.get("additionalProperties") is not False:
            return False
    return all(map(is_strict, schema.values()))


def portable(schema: Any) -> Any:
    """The schema with `anyOf` in place of each nullable enum, which Anthropic refuses beside a list of types."""
    if isinstance(schema, list):
        return list(map(portable, schema))
    if not isinstance(schema, Mapping):
        return schema
    types = schema.get("type")
    if "enum" not in schema or not isinstance(types, list):
        return {key: portable(value) for key, value in schema.items()}
    values = [value for value in schema["enum"] if value is not None]
    choices = [{"type": kind} | ({} if kind == "null" else {"enum": values}) for kind in types]
    return {key: value for key, value in schema.items() if key not in ("type", "enum")} | {"anyOf": choices}
