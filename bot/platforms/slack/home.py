"""The App Home tab."""

import structlog

from bot.platforms.slack.api import SlackApi
from bot.platforms.slack.rendering import render_blocks
from domain.errors import PlatformError
from domain.platforms import Inbox

log = structlog.get_logger()


def publish_home(api: SlackApi, inbox: Inbox, user: str) -> None:
    """A page that cannot be published is drawn again at the next visit."""
    view = {"type": "home", "blocks": render_blocks(inbox.home(f"slack:{user}"))}
    try:
        api.send("views.publish", user_id=user, view=view)
    except PlatformError as error:
        log.warning("the home page was not published", error=str(error))
