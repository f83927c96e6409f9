import os
import subprocess
import sys
import tomllib
import zipfile

from tests.support.paths import ROOT

COMMAND = [sys.executable, "-c", "from bot.cli.main import main; main()"]
PACKAGES = tomllib.loads((ROOT / "pyproject.toml").read_text())["tool"]["importlinter"]["root_packages"]


def run(*command, path):
    environment = os.environ | {"PYTHONPATH": str(path), "PYTHONUTF8": "1"}
    return subprocess.run(command, env=environment, capture_output=True, encoding="utf-8", check=True)


def test_the_wheel_holds_every_data_file_and_plays_the_demo(tmp_path):
    subprocess.run([sys.executable, "-m", "hatchling", "build", "-t", "wheel", "-d", tmp_path], cwd=ROOT, check=True)
    with zipfile.ZipFile(next(tmp_path.glob("*.whl"))) as wheel:
        wheel.extractall(tmp_path / "site")
        packed = set(wheel.namelist())

    files = [path for package in PACKAGES for path in (ROOT / package).rglob("[!.]*.*") if path.suffix != ".pyc"]
    assert {path.relative_to(ROOT).as_posix() for path in files} <= packed
    where = run(sys.executable, "-c", "import config; print(config.__file__)", path=tmp_path / "site")
    assert where.stdout.startswith(str(tmp_path))
    assert "T-4" in run(*COMMAND, "demo", path=tmp_path / "site").stdout
