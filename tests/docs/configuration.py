"""Writes docs/reference/configuration.md from the settings themselves: python -m tests.docs.configuration"""

from config.settings import Settings
from config.teams_file import PersonTable, TeamTable, TrackerTable
from tests.support.paths import ROOT

PAGE = ROOT / "docs" / "reference" / "configuration.md"
TEXT = """\
# Configuration

<!-- Written by `python -m tests.docs.configuration`. Change the descriptions in config/, not here. -->

Secrets and machine-wide settings come from the environment, or from `.env` in the working folder. Teams come from
`weekloop.toml` there, or from the file given to `--config`. Only `serve` and `sync` need that file, and
`weekloop init` writes it. Restart `serve` after a change.

## Variables

{variables}

## The config file

Start from [the example](../../config/weekloop.example.toml). A chat or an account is written as `slack:C0123` or
`telegram:-1001`. To learn a chat's id and your own, mention the bot there with `id`.

### `[[team]]`

{team}

### `[team.tracker]`

Put it after the keys of its `[[team]]` to keep that team's todos [in step with a tracker](trackers.md).

{tracker}

### `[[person]]`

You need one only for an approver, someone whose todos go to a group of their own, or someone on both platforms.
The bot learns about everyone else from the chats.

{person}
"""


def table(model, spelled=str):
    rows = ["| Name | Default | Meaning |", "|---|---|---|"]
    for name, field in model.model_fields.items():
        assert field.description, f"{name} has no description"
        default = "required" if field.is_required() else "" if field.default in (None, ()) else f"`{field.default}`"
        rows.append(f"| `{spelled(name)}` | {default} | {field.description} |")
    return "\n".join(rows)


def page():
    return TEXT.format(
        variables=table(Settings, str.upper),
        team=table(TeamTable),
        tracker=table(TrackerTable),
        person=table(PersonTable),
    )


if __name__ == "__main__":
    PAGE.write_text(page(), encoding="utf-8")
