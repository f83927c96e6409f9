"""Checks traffic against Slack's published method list, when WEEKLOOP_TEST_DATA holds it."""

import json
import os
from functools import cache
from pathlib import Path


@cache
def method_spec(folder, method):
    file = Path(folder, "specs/slack/methods", f"{method}.json")
    return json.loads(file.read_text(encoding="utf-8")) if file.exists() else None


def problems_with(method, arguments):
    folder = os.environ.get("WEEKLOOP_TEST_DATA")
    if not folder:
        return []
    spec = method_spec(folder, method)
    if spec is None:
        return [f"{method} is not in the specs"]
    known, given = spec["args"]["properties"], {"token", *arguments}
    return [
        *(f"{method} takes no {name}" for name in given - known.keys()),
        *(f"{method} needs {name}" for name in set(spec["args"].get("required", ())) - given),
        *(
            f"{method}'s {name} is too large"
            for name, value in arguments.items()
            if "maximum" in known.get(name, {}) and float(value) > known[name]["maximum"]
        ),
    ]
