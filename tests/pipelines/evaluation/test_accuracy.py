"""The recorded floors: a little under what was last measured, so that a real loss fails and noise does not."""

from functools import partial

import pytest

from agent.extractors.builtin.extractor import BuiltinExtractor
from agent.weekly_run import extract_and_check
from pipelines.evaluation.case_files import TUNED, UNREAD, cases_in, read_case
from pipelines.evaluation.drills import drills
from pipelines.evaluation.replay import as_it_happens, replay, whole
from pipelines.evaluation.report import by_group
from pipelines.evaluation.scoring import Score, score
from tests.extraction.calibration import Calibration
from tests.extraction.sentences import scores_on

MEASURES = ("found", "owner", "due", "status", "exact", "closures")
FLOORS = {
    "written, en": (0.88, 0.94, 0.92, 0.74, 0.59, 0.95),
    "written, zh": (0.82, 0.95, 0.91, 0.79, 0.59, 0.95),
    "written, en, unread": (0.75, 0.89, 0.84, 0.63, 0.37, 0.90),
    "written, zh, unread": (0.70, 0.89, 0.87, 0.67, 0.40, 0.90),
    "messy, en": (0.48, 0.85, 0.75, 0.66, 0.23, 0.82),
    "messy, zh": (0.47, 0.77, 0.73, 0.78, 0.23, 0.85),
    "messy, zh, unread": (0.37, 0.78, 0.70, 0.65, 0.14, 0.75),
}
MOST_TWINS = 0.06
EXTRACT = partial(extract_and_check, extractor=BuiltinExtractor())
NO_REPORTS = ("Another thing is done", "Its neighbour is done", "A question or a condition", "A part is done")


def scored(path, platform="slack"):
    case = read_case(path, platform)
    return case, score(case, replay(case, EXTRACT))


def shortfalls(results, groups):
    """Measures only: a failure must not print the mistakes of unread cases."""
    measures = {group: total.measures for group, total in by_group(results).items()}
    assert measures.keys() == set(groups)
    assert max(each["twins"] for each in measures.values()) <= MOST_TWINS
    return {
        (group, name): measures[group][name]
        for group in groups
        for name, floor in zip(MEASURES, FLOORS[group], strict=True)
        if measures[group][name] < floor
    }


def test_the_tuned_cases_keep_their_floors():
    results = map(scored, sorted(TUNED.glob("*.json")))
    assert shortfalls(results, [group for group in FLOORS if "unread" not in group]) == {}


def test_the_unread_cases_keep_their_floors_and_their_calibration():
    cases, calibration = cases_in(UNREAD), Calibration()
    results = [(case, score(case, calibration.replay(case))) for case in cases]
    assert shortfalls(results, [group for group in FLOORS if "unread" in group]) == {}

    shares = calibration.shares_right()
    assert shares["sure"][0] >= 0.77
    assert shares["sure"][0] > shares["doubtful"][0] + 0.2


@pytest.mark.slow
def test_pieces_score_within_two_hundredths_of_the_whole():
    """On all the unread cases: in a handful of teams, three todos are two hundredths."""
    at_once, in_pieces = (
        sum((score(case, replay(case, EXTRACT, split)) for case in cases_in(UNREAD)), Score()).measures
        for split in (whole, as_it_happens)
    )
    assert {name: in_pieces[name] for name in ("found", "exact") if in_pieces[name] < at_once[name] - 0.02} == {}


def test_what_only_looks_like_a_report_seldom_closes_a_todo():
    cases = [case for kind in NO_REPORTS for case in drills(UNREAD)[kind]]
    tally = sum((score(case, replay(case, EXTRACT)) for case in cases), Score()).tally
    found, wrongly_closed = tally["found"], tally["closed"] - tally["rightly closed"]
    assert found >= 0.85 * len(cases)
    assert wrongly_closed <= 0.06 * found


def test_telegram_replies_and_names_read_about_as_well():
    results = [scored(TUNED / f"{name}.json", "telegram") for name in ("agency", "food-bank", "factory", "app-team")]
    assert min(total.measures["found"] for total in by_group(results).values()) >= 0.85


def test_real_chat_of_an_unseen_project_keeps_its_floors(outside_data):
    (total,) = by_group(map(scored, sorted(outside_data.glob("data/real/jquery-*.json")))).values()
    found, precision = total.measures["found"], total.measures["precision"]
    assert found >= 0.48
    assert precision >= 0.52


def test_real_meetings_keep_their_floors(outside_data):
    chat, noted = (scored(outside_data / f"data/cases/asbroker-{name}.json")[1].measures for name in ("chat", "noted"))
    assert chat["found"] >= 0.42
    assert noted["recall"] >= 0.80


def test_sentences_from_email_keep_their_floor(outside_data):
    assert scores_on(outside_data / "data/sentences/parakweet-test.tsv")["F1"] >= 0.55
