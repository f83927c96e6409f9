"""The recorded floors: a little under what was last measured, so that a real loss fails and noise does not."""

from functools import partial

import pytest

from agent.extractors.builtin.extractor import BuiltinExtractor
from agent.weekly_run import extract_and_check
from pipelines.evaluation.case_files import TUNED, UNREAD, cases_in, read_case
from pipelines.evaluation.replay import replay
from pipelines.evaluation.report import by_group
from pipelines.evaluation.scoring import score
from tests.extraction.calibration import shares_right
from tests.extraction.sentences import scores_on

MEASURES = ("found", "owner", "due", "status", "exact")
FLOORS = {
    "written, en": (0.89, 0.96, 0.93, 0.89, 0.77),
    "written, zh": (0.90, 0.95, 0.94, 0.91, 0.79),
    "written, en, unread": (0.80, 0.92, 0.90, 0.80, 0.60),
    "written, zh, unread": (0.77, 0.93, 0.88, 0.86, 0.58),
}
MOST_TWINS = 0.05


def scored(path, platform="slack"):
    case = read_case(path, platform)
    return case, score(case, replay(case, partial(extract_and_check, extractor=BuiltinExtractor())))


@pytest.fixture(scope="module")
def groups():
    """Measures only: a failure must not print the mistakes of unread cases."""
    paths = sorted((*TUNED.glob("*.json"), *UNREAD.glob("*.json")))
    return {group: total.measures for group, total in by_group(map(scored, paths)).items()}


@pytest.mark.parametrize("group", FLOORS)
def test_no_score_drops_below_its_floor(groups, group):
    measures = groups[group]
    assert {
        name: measures[name] for name, floor in zip(MEASURES, FLOORS[group], strict=True) if measures[name] < floor
    } == {}
    assert measures["twins"] <= MOST_TWINS


def test_sure_todos_are_right_more_often_than_doubtful_ones():
    shares = shares_right(cases_in(UNREAD))
    assert shares["sure"][0] >= 0.82
    assert shares["sure"][0] > shares["doubtful"][0] + 0.2


def test_telegram_replies_and_names_read_about_as_well():
    results = [scored(TUNED / f"{name}.json", "telegram") for name in ("agency", "food-bank", "factory", "app-team")]
    assert min(total.measures["found"] for total in by_group(results).values()) >= 0.85


def test_real_meetings_keep_their_floors(outside_data):
    chat, noted = (scored(outside_data / f"data/cases/asbroker-{name}.json")[1].measures for name in ("chat", "noted"))
    assert chat["found"] >= 0.35
    assert noted["recall"] >= 0.80


def test_sentences_from_email_keep_their_floor(outside_data):
    assert scores_on(outside_data / "data/sentences/parakweet-test.tsv")["F1"] >= 0.55
