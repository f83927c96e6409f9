"""The trackers that Weekloop supports. Importing this loads no adapter."""

from bot.trackers.spec import TrackerSpec
from domain.trackers import TrackerKind

TRACKERS: dict[TrackerKind, TrackerSpec] = {}
