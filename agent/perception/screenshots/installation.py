"""Checks that Tesseract and its language data are installed."""

import shutil
import subprocess
import sys

from config.unreadable import UnreadableFileError

LANGUAGES = ("eng", "chi_sim", "chi_tra")


def problem(seconds: float = 10.0) -> UnreadableFileError | None:
    """Why images cannot be read, with the command that fixes it. None if they can."""
    if not shutil.which("tesseract"):
        return UnreadableFileError("tesseract_missing", command=_install_command())
    try:
        listing = subprocess.run(["tesseract", "--list-langs"], capture_output=True, timeout=seconds, check=False)
    except (OSError, subprocess.TimeoutExpired):
        return UnreadableFileError("tesseract_silent", command=_install_command())
    installed = (listing.stdout + listing.stderr).decode(errors="replace").split()
    if missing := [language for language in LANGUAGES if language not in installed]:
        return UnreadableFileError("tesseract_lacks_data", languages=", ".join(missing), command=_install_command())
    return None


def _install_command() -> str:
    if sys.platform == "darwin":
        return "brew install tesseract tesseract-lang"
    return "sudo apt-get install tesseract-ocr tesseract-ocr-eng tesseract-ocr-chi-sim tesseract-ocr-chi-tra"
