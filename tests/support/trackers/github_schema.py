"""Checks requests and replies against GitHub's OpenAPI description, when WEEKLOOP_TEST_DATA holds it."""

import json
import os
import re
from functools import cache
from pathlib import Path

_ENUMS = ("state", "state_reason", "user_view_type", "message")
_UNDESCRIBED_QUERY = {"after"}  # the cursor in a Link


def problems(request, path, reply):
    """`path` is the request's, with a repository named as /repos/OWNER/NAME. Empty without the description."""
    if not (description := _description(os.environ.get("WEEKLOOP_TEST_DATA"))):
        return []
    matching = (each for each in description["paths"] if re.fullmatch(re.sub(r"{\w+}", "[^/]+", each), path))
    template = next(matching, "")
    if not (operation := description["paths"].get(template, {}).get(request.method.lower())):
        return [f"{request.method} {path} is not in the API"]
    found = [*_in_query(description, operation, request.query), *_in_reply(description, operation, reply)]
    if "requestBody" in operation:
        schema = operation["requestBody"]["content"]["application/json"]["schema"]
        found += [f"unknown field {name}" for name in request.body or () if name not in schema["properties"]]
        found += _errors(description, schema, request.body)
    return [f"{request.method} {template}: {problem}" for problem in found]


def _in_query(description, operation, query):
    parameters = (_resolved(description, parameter) for parameter in operation.get("parameters", ()))
    schemas = {parameter["name"]: parameter["schema"] for parameter in parameters if parameter["in"] == "query"}
    for name, value in query.items():
        if name in schemas:
            is_number = schemas[name]["type"] == "integer" and value.isdigit()
            yield from _errors(description, schemas[name], int(value) if is_number else value)
        elif name not in _UNDESCRIBED_QUERY:
            yield f"unknown parameter {name}"


def _in_reply(description, operation, reply):
    """GitHub gives errors that its description leaves out, such as 401. Those have the shape of any other."""
    if not (described := operation["responses"].get(str(reply.status))):
        if reply.status < 300:
            return [f"the reply's status {reply.status} is not described"]
        described = {"$ref": "#/components/responses/" + ("not_modified" if reply.status == 304 else "not_found")}
    if not (content := _resolved(description, described).get("content")):
        return [] if reply.body is None else ["the reply should be empty"]
    schema = content["application/json"]["schema"]
    schema, items = (schema["items"], reply.body) if schema.get("type") == "array" else (schema, [reply.body])
    return [error for item in items for error in _errors_once_a_shape(description, schema, item)]


_verdicts = {}


def _errors_once_a_shape(description, schema, value):
    """Thousands of issues differ only in their text, and each would take milliseconds."""
    if (key := (id(schema), _shape(value))) not in _verdicts:
        _verdicts[key] = [f"in the reply, {error}" for error in _errors(description, schema, value)]
    return _verdicts[key]


def _shape(value):
    if isinstance(value, dict):
        return tuple((name, part if name in _ENUMS else _shape(part)) for name, part in value.items())
    return (list, frozenset(map(_shape, value))) if isinstance(value, list) else type(value)


def _errors(description, schema, value):
    from openapi_schema_validator import OAS30Validator, oas30_format_checker

    validator = OAS30Validator(schema | {"components": description["components"]}, format_checker=oas30_format_checker)
    return [error.message[-200:] for error in validator.iter_errors(value)]


def _resolved(description, part):
    if "$ref" not in part:
        return part
    _, _, kind, name = part["$ref"].split("/")
    return description["components"][kind][name]


def _with_null(schema):
    """GitHub marks an enum as nullable without listing null in it, which OpenAPI 3.0.3 asks for."""
    return schema | {"enum": [*schema["enum"], None]} if schema.get("nullable") and "enum" in schema else schema


@cache
def _description(folder):
    if not folder:
        return None
    description = json.loads((Path(folder) / "specs/github.openapi.json").read_bytes(), object_hook=_with_null)
    # The extract lacks the list of the token's repositories, though it has its parts.
    repositories = {"type": "array", "items": {"$ref": "#/components/schemas/repository"}}
    listing = {
        "parameters": [{"$ref": f"#/components/parameters/{name}"} for name in ("per-page", "page")],
        "responses": {"200": {"content": {"application/json": {"schema": repositories}}}},
    }
    description["paths"].setdefault("/user/repos", {"get": listing})
    return description
