"""The manifest from which a team creates its Slack app."""

from importlib.resources import files


def manifest() -> str:
    return (files("config") / "slack_manifest.json").read_text(encoding="utf-8")
