"""A platform is registered whole, and costs nothing until it is connected."""

import re
import subprocess
import sys

from bot.platforms.registry import PLATFORMS
from config.settings import Settings
from domain.platform_traits import PLATFORM_TRAITS


def test_every_platform_has_its_traits_and_a_secret_setting_for_each_token():
    assert PLATFORMS.keys() == PLATFORM_TRAITS.keys()
    for spec in PLATFORMS.values():
        settings = Settings(**{token.variable.lower(): token.variable for token in spec.tokens})
        assert {token.variable for token in spec.tokens} <= set(settings.secrets)
        assert spec.is_enabled(settings)
        assert not spec.missing_tokens(settings)
        assert all(re.fullmatch(rf"{spec.name}:.+", prefix) for prefix in spec.chat_prefixes)


def test_the_registry_imports_no_sdk():
    program = "import sys, bot.platforms.registry; print(*sys.modules)"
    imported = subprocess.run(
        [sys.executable, "-c", program], capture_output=True, text=True, check=True
    ).stdout.split()

    assert "bot.platforms.slack.spec" in imported
    assert not {"slack_sdk", "slack_bolt", "telegram", "httpx"} & set(imported)
