import pytest


@pytest.fixture
def imported(weekloop, tmp_path):
    def run(text, *options, encoding="utf-8", name="tasks.csv"):
        sheet = tmp_path / name
        sheet.write_bytes(text if isinstance(text, bytes) else text.encode(encoding))
        ran = weekloop("todos", "--import", sheet, *options)
        ran.out = " ".join(ran.out.split())
        return ran

    return run
