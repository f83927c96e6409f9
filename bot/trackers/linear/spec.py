"""Linear's entry in the registry of trackers."""

from bot.platforms.spec import Token
from bot.trackers.spec import TrackerSpec
from config.settings import Settings
from domain.trackers import Tracker, TrackerSettings

_KEY = Token("LINEAR_API_KEY", r"lin_(?:api|oauth)_\w+", "starts with lin_api_")
_SETUP_STEPS = """\
1. In Linear, open Settings > Security & access > Personal API keys.
2. Create a key that may Read and Write in your team, and copy it. Issues will be created in your name."""


def _connect(tracker: TrackerSettings, settings: Settings) -> Tracker:
    from bot.trackers.linear.api import LinearApi
    from bot.trackers.linear.tracker import LinearTracker

    return LinearTracker(LinearApi(tracker.url, _KEY.value(settings)), tracker.project)


LINEAR = TrackerSpec(
    kind="linear", tokens=(_KEY,), connect=_connect, setup_steps=_SETUP_STEPS, secret_pattern=_KEY.pattern
)
