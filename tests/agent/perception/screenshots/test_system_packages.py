import subprocess
from pathlib import Path

import pytest

from tests.support.paths import ROOT

SCRIPT = ROOT / ".ci/system-packages"


def run(target):
    return subprocess.run([SCRIPT, target], stdin=subprocess.DEVNULL, capture_output=True, text=True, check=False)


@pytest.fixture
def debian(programs):
    programs("apt-get", 'echo "apt-get $*" >> calls')
    programs("env", 'shift; "$@"')
    programs("id", "echo 1000")


def test_nothing_is_installed_when_nothing_is_missing(programs, debian):
    programs("tesseract", "echo eng chi_sim chi_tra")
    ran = run("demo")

    assert (ran.returncode, ran.stdout, ran.stderr) == (0, "", "")


@pytest.mark.parametrize(("program", "script"), [("id", "echo 0"), ("sudo", 'shift; "$@"')])
def test_only_what_is_missing_is_installed(programs, debian, program, script):
    programs("tesseract", "echo eng chi_sim")
    programs(program, script)

    assert run("demo").stderr == ""
    assert Path("calls").read_text().endswith("--no-install-recommends tesseract-ocr-chi-tra\n")


def test_without_rights_the_demo_goes_on_and_the_tests_stop(debian):
    demo, test = run("demo"), run("test")

    assert (demo.returncode, test.returncode) == (0, 1)
    assert "sudo apt-get install tesseract-ocr " in demo.stderr
    assert "espeak-ng fonts-dejavu-core fonts-noto-cjk" in test.stderr


def test_homebrew_is_used_where_there_is_no_apt(programs):
    programs("brew", 'echo "$*" > calls')

    assert run("demo").returncode == 0
    assert Path("calls").read_text() == "install tesseract tesseract-lang\n"
