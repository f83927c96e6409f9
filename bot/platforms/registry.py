"""The chat platforms that Weekloop supports. Importing this loads no platform's SDK.

To add one: write its folder with a spec.py, list it here, add its row to domain/platform_traits.py, and add its tokens
to config/settings.py.
"""

from bot.platforms.slack.spec import SLACK
from bot.platforms.telegram.spec import TELEGRAM

PLATFORMS = {spec.name: spec for spec in (SLACK, TELEGRAM)}
