"""GitHub's entry in the registry of trackers."""

from bot.platforms.spec import Token
from bot.trackers.spec import TrackerSpec
from config.settings import Settings
from domain.trackers import Tracker, TrackerSettings

API_URL = "https://api.github.com"
_TOKEN = Token("GITHUB_TOKEN", r"[A-Za-z0-9_.-]+", "has no spaces, and usually starts with github_pat_")
_SETUP_STEPS = """\
1. Open https://github.com/settings/personal-access-tokens/new, and choose the repository's owner.
2. Select the repository, and set its permission Issues to "Read and write".
3. Generate the token, and copy it. Its account needs write access to the repository, or issues stay unassigned."""


def _connect(tracker: TrackerSettings, settings: Settings) -> Tracker:
    from bot.trackers.github.api import GitHubApi
    from bot.trackers.github.tracker import GitHubTracker

    return GitHubTracker(GitHubApi(tracker.url or API_URL, _TOKEN.value(settings)), tracker.project)


GITHUB = TrackerSpec(
    kind="github",
    tokens=(_TOKEN,),
    connect=_connect,
    setup_steps=_SETUP_STEPS,
    secret_pattern=r"(?:gh[pousr]|github_pat)_[\w.-]{20,}",
)
