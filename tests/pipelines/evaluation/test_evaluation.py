import json
from collections import Counter
from dataclasses import replace
from datetime import date

import pytest
from typer.testing import CliRunner

from bot.cli.main import cli
from domain.changes import Change
from domain.errors import InputError
from domain.extraction import Extraction
from domain.todos import Evidence, Todo
from pipelines.evaluation.case_files import case_paths, read_case
from pipelines.evaluation.regression import Example, Prior, fit_choice, fit_yes_or_no
from pipelines.evaluation.replay import replay
from pipelines.evaluation.scoring import score

CASE = {
    "name": "tiny",
    "language": "en",
    "timezone": "UTC",
    "people": [{"handle": "ana", "name": "Ana Ruiz"}],
    "weeks": [{"since": "2026-03-02", "until": "2026-03-09"}],
    "messages": [
        {"id": 1, "time": "2026-03-02 09:00", "chat": "c", "author": "ana", "text": "I'll send the budget by Friday"},
        {"id": 2, "time": "2026-03-04 09:00", "chat": "c", "author": "ana", "text": "you know what about the roof"},
    ],
    "todos": [
        {"title": title, "keywords": [word], "evidence": [n], "weeks": [{"owner": "ana", "due": due, "status": "open"}]}
        for n, (title, word, due) in enumerate(
            [("Send budget", "budget", "2026-03-06"), ("Mend roof", "roof", None)], 1
        )
    ],
}


@pytest.fixture
def path(tmp_path):
    (tmp_path / "tiny.json").write_text("\ufeff" + json.dumps(CASE), encoding="utf-8")
    return tmp_path / "tiny.json"


def test_eval_prints_the_measures_and_each_mistake(path):
    lines = CliRunner().invoke(cli, ["eval", str(path)]).output.splitlines()
    assert lines[2].split() == ["tiny", "0.67", "1.00", "0.50", "1.00", "1.00", "1.00", "0.67", "0.00", "0.00", "2"]
    assert lines[3].split() == ["missed", "Mend", "roof", "[2]"]


def test_eval_shows_only_totals_of_unread_cases():
    output = CliRunner().invoke(cli, ["eval", str(case_paths(["unread"])[0])]).output
    assert [line.split()[0] for line in output.splitlines() if line] == ["Extractor:", "found", "written,"]


def test_twins_extras_and_wrong_fields_are_counted(path):
    case = read_case(path)
    cited = Evidence.of(case.weeks[0][0])
    todo = Todo("The budget", "c", cited.time, owner="slack:ana", due=date(2026, 3, 5), evidence=(cited,))
    listed = Extraction(tuple(Change(None, after) for after in (todo, todo, replace(todo, title="Something else"))))
    result = score(case, replay(case, lambda _: listed))
    assert +result.tally == Counter(labelled=2, listed=3, found=1, owner=1, weeks=1, status=1, twins=1)
    assert [line.split()[0] for line in result.mistakes] == ["due", "missed", "twin", "extra"]


@pytest.mark.parametrize(
    "content",
    ["", "[]", "{", json.dumps(CASE | {"timezone": "Mars"}), json.dumps(CASE | {"people": []}), "[" * 100_000],
)
def test_a_broken_case_is_named_with_its_fix(path, content):
    path.write_text(content)
    with pytest.raises(InputError, match=r"tiny\.json is not a labelled case: .+ Copy the shape"):
        read_case(path)


def test_a_missing_case_is_named():
    with pytest.raises(InputError, match='no case at "nowhere"'):
        case_paths(["nowhere"])


def test_training_learns_from_examples_and_keeps_a_prior_without_any():
    scorer = fit_yes_or_no([Example({"dated"}, 1), Example({"joke"}, 0)] * 50, Prior({"never seen": -2.0}, 2))
    assert scorer({"dated"}) > 0.85 > 0.15 > scorer({"joke"})
    assert scorer.weights["never seen"] == -2.0


def test_training_learns_which_of_several_options_to_choose():
    scorer = fit_choice([[Example({"near", "noun"}, 1), Example({"far", "noun"}, 0)]] * 50, Prior({}, 2))
    near, far = scorer.among([{"near", "noun"}, {"far", "noun"}])
    assert near > 0.85 > 0.15 > far
