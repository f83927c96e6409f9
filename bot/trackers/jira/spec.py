"""Jira's entry in the registry of trackers."""

from bot.platforms.spec import Token
from bot.trackers.spec import TrackerSpec
from config.settings import Settings
from domain.trackers import Tracker, TrackerSettings

_SETUP_STEPS = """\
1. Sign in to Jira Cloud as the account that should create the issues. Jira Data Center is not supported.
2. Open https://id.atlassian.com/manage-profile/security/api-tokens, create a token, and copy it.
   If you give it scopes, it needs read:jira-work, write:jira-work and read:jira-user."""

_EMAIL = Token("JIRA_EMAIL", r"[^@\s]+@[^@\s]+", "is the e-mail address of an Atlassian account")
_API_TOKEN = Token("JIRA_API_TOKEN", r"[\w=+/-]+", "is one long word, and usually starts with ATATT")


def _connect(tracker: TrackerSettings, settings: Settings) -> Tracker:
    from bot.trackers.jira.api import JiraApi
    from bot.trackers.jira.site import Site
    from bot.trackers.jira.tracker import JiraTracker

    api = JiraApi(Site.at(tracker.url), _EMAIL.value(settings), _API_TOKEN.value(settings))
    return JiraTracker(api, tracker.project)


JIRA = TrackerSpec(
    kind="jira",
    tokens=(_EMAIL, _API_TOKEN),
    connect=_connect,
    setup_steps=_SETUP_STEPS,
    secret_pattern=r"AT[AS]TT[\w=-]{20,}|(?<=Basic )[A-Za-z0-9+/]{40,}=*",  # the token, or the header that encodes it
)
