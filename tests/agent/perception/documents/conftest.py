import pytest

from agent.perception.documents import read_document
from agent.perception.screenshots import read_screenshot
from domain.media import Hints


@pytest.fixture
def read(tmp_path):
    def read(name, content, language="en", names=()):
        path = tmp_path / "download"
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return read_document(path, name, Hints(language, names), "text/plain", read_screenshot)

    return read


@pytest.fixture
def texts(read):
    return lambda *document: [passage.text for passage in read(*document)]
