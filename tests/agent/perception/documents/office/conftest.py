import pytest

from agent.perception.documents.office import reading
from agent.perception.documents.office.worker import parts_of


@pytest.fixture
def in_this_process(monkeypatch):
    """Saves starting a process for each file."""
    monkeypatch.setattr(reading, "convert", parts_of)
