import pytest

from agent.perception.speech import Transcriber


@pytest.fixture(scope="session")
def transcriber():
    """The smallest model that gets Mandarin and names right."""
    transcriber = Transcriber("openai/whisper-base")
    yield transcriber
    transcriber.release()
