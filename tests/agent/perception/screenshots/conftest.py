import pytest

from agent.perception.screenshots import read_screenshot
from domain.media import Hints


@pytest.fixture
def read(tmp_path):
    def read(image, language="en", names=(), format="PNG", **options):
        image.save(tmp_path / "download", format, **options)
        return read_screenshot(tmp_path / "download", Hints(language, names))

    return read


@pytest.fixture
def programs(tmp_path, monkeypatch):
    """Leaves only the shell scripts that a test writes on the PATH."""
    folder = tmp_path / "bin"
    folder.mkdir()
    monkeypatch.setenv("PATH", str(folder))

    def write(name, script):
        (folder / name).write_text(f"#!/bin/sh\n{script}\n")
        (folder / name).chmod(0o755)

    return write
