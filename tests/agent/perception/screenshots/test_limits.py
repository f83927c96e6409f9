import os
import shutil
import subprocess
import sys

import pytest
from PIL import Image

from agent.perception.screenshots import MAX_BYTES, problem, read_screenshot
from domain.errors import UnreadableError
from domain.media import Hints
from tests.support.paths import ROOT

PICTURE = ROOT / "bot/cli/demo/screenshot_en.png"
SLEEP = shutil.which("sleep")
ANSWERS = "case $1 in --list-langs) echo eng chi_sim chi_tra; exit ;; --version) echo tesseract 5.3.0; exit ;; esac"


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (lambda: b"", "damaged"),
        (lambda: b"<html>Sign in</html>", "damaged"),
        (lambda: PICTURE.read_bytes()[:3000], "damaged"),
        (lambda: bytes(MAX_BYTES + 1), "over 20 MB"),
    ],
)
def test_a_bad_file_is_refused_with_its_cause(tmp_path, content, cause):
    (tmp_path / "shot.png").write_bytes(content())
    with pytest.raises(UnreadableError, match=cause):
        read_screenshot(tmp_path / "shot.png", Hints())


def test_too_many_pixels_are_refused(read):
    with pytest.raises(UnreadableError, match="50 million pixels"):
        read(Image.new("1", (8000, 8000)))


def test_an_installed_engine_is_no_problem():
    assert problem() is None


def test_a_missing_engine_or_language_is_named_with_its_command(programs):
    with pytest.raises(UnreadableError, match=r"not installed.*install tesseract"):
        read_screenshot(PICTURE, Hints())

    programs("tesseract", "echo eng chi_sim")
    assert "no data for chi_tra," in str(problem())


def test_a_hanging_engine_is_ended(programs, tmp_path):
    programs("tesseract", f"{ANSWERS}\necho $$ > {tmp_path}/pid\nexec {SLEEP} 600")
    with pytest.raises(UnreadableError, match="within 3 s"):
        read_screenshot(PICTURE, Hints(), seconds=3)

    with pytest.raises(ProcessLookupError):
        os.kill(int((tmp_path / "pid").read_text()), 0)


def test_a_crashing_engine_is_reported(programs):
    programs("tesseract", f"{ANSWERS}\necho out of memory >&2\nexit 1")
    with pytest.raises(UnreadableError, match="out of memory"):
        read_screenshot(PICTURE, Hints())


def test_importing_the_readers_loads_no_imaging_library():
    code = "import sys, agent.perception.screenshots, agent.perception.documents; print(*sys.modules)"
    loaded = set(subprocess.check_output([sys.executable, "-c", code], cwd=ROOT, text=True).split())

    assert "agent.perception.screenshots" in loaded
    assert not loaded & {"PIL", "numpy", "scipy", "pytesseract"}
