"""Checks that Tesseract and its language data are installed."""

import shutil
import subprocess
import sys

LANGUAGES = ("eng", "chi_sim", "chi_tra")


def problem(seconds: float = 10.0) -> str | None:
    """Why images cannot be read, with the command that fixes it. None if they can."""
    if not shutil.which("tesseract"):
        return f"Tesseract is not installed, so images are not read. {_remedy()}"
    try:
        listing = subprocess.run(["tesseract", "--list-langs"], capture_output=True, timeout=seconds, check=False)
    except (OSError, subprocess.TimeoutExpired):
        return f"Tesseract does not answer, so images are not read. {_remedy()}"
    installed = (listing.stdout + listing.stderr).decode(errors="replace").split()
    if missing := [language for language in LANGUAGES if language not in installed]:
        return f"Tesseract has no data for {', '.join(missing)}, so images are not read. {_remedy()}"
    return None


def _remedy() -> str:
    if sys.platform == "darwin":
        return "Run: brew install tesseract tesseract-lang"
    return "Run: sudo apt-get install tesseract-ocr tesseract-ocr-eng tesseract-ocr-chi-sim tesseract-ocr-chi-tra"
