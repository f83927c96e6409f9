import pytest

from tests.upgrades.waiting import Upgraded


@pytest.fixture
def upgraded(telegram_stage):
    return Upgraded(telegram_stage)
