"""Checks traffic, both ways, against Atlassian's OpenAPI description and the schema of its document format."""

import json
import os
from functools import cache
from pathlib import Path


def request_problems(route, request):
    """Empty when there is no schema to check against."""
    if not (operation := _operation(route, request.method)):
        return []
    declared = {one["name"]: one["schema"] for one in operation.get("parameters", ()) if one["in"] == "query"}
    found = [f"no parameter {name}" for name in request.query if name not in declared]
    for name in request.query.keys() & declared.keys():
        found += _problems(declared[name], _typed(request.query[name], declared[name]))
    if "requestBody" in operation and request.body != {"accountId": None}:  # only the prose allows that null
        found += _problems(_json_schema(operation["requestBody"]), request.body)
    return found


def reply_problems(route, request, reply):
    described = (_operation(route, request.method) or {}).get("responses", {}).get(str(reply.status), {})
    if "content" not in described or reply.body is None:
        return []
    body = reply.body | {"issues": reply.body["issues"][:2]} if "issues" in reply.body else reply.body  # for speed
    return _problems(_json_schema(described), body)


def document_problems(document):
    if not (schema := _load("jira-adf.schema.json")):
        return []
    from jsonschema import Draft4Validator

    return [error.message[:200] for error in Draft4Validator(schema).iter_errors(document)]


def describes(route, method):
    return not _load("jira.openapi.json") or bool(_operation(route, method))


def _operation(route, method):
    return _load("jira.openapi.json").get("paths", {}).get(f"/rest/api/3{route}", {}).get(method.lower())


def _problems(schema, value):
    from openapi_schema_validator import OAS30Validator

    whole = {**schema, "components": _load("jira.openapi.json")["components"]}
    return [error.message[:200] for error in OAS30Validator(whole).iter_errors(value)]


def _json_schema(described):
    return described["content"]["application/json"]["schema"]


def _typed(text, schema):
    if schema["type"] == "array":
        return [_typed(item, schema["items"]) for item in text.split(",")]
    return json.loads(text) if schema["type"] != "string" and (text.isdecimal() or text in ("true", "false")) else text


@cache
def _load(name):
    folder = os.environ.get("WEEKLOOP_TEST_DATA")
    return json.loads((Path(folder) / "specs" / name).read_text()) if folder else {}
