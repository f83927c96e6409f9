"""The trackers that Weekloop supports. Importing this loads no adapter."""

from bot.trackers.github.spec import GITHUB
from bot.trackers.jira.spec import JIRA
from bot.trackers.linear.spec import LINEAR
from bot.trackers.spec import TrackerSpec
from domain.trackers import TrackerKind

TRACKERS: dict[TrackerKind, TrackerSpec] = {
    "linear": LINEAR,
    "jira": JIRA,
    "github": GITHUB,
}
