"""A week that is read as it happens scores like the week read whole."""

from datetime import timedelta
from functools import partial

from agent.extractors.builtin.extractor import BuiltinExtractor
from agent.weekly_run import extract_and_check
from pipelines.evaluation.case_files import TUNED, UNREAD, read_case
from pipelines.evaluation.replay import as_it_happens, every, replay, whole
from pipelines.evaluation.scoring import Score, score


def test_pieces_score_within_two_hundredths_of_the_whole():
    """On all the unread cases: in a handful of teams, three todos are two hundredths."""
    cases = [read_case(path) for path in sorted(UNREAD.glob("*.json"))]
    extract = partial(extract_and_check, extractor=BuiltinExtractor())
    at_once, in_pieces = (
        sum((score(case, replay(case, extract, cutter)) for case in cases), Score()).measures
        for cutter in (whole, as_it_happens)
    )
    assert {name: in_pieces[name] for name in ("found", "exact") if in_pieces[name] < at_once[name] - 0.02} == {}


def test_pieces_hold_each_message_once_and_in_order():
    week = read_case(TUNED / "agency.json").weeks[0]
    for cutter in (as_it_happens, partial(every, timedelta(hours=1))):
        pieces = list(cutter(week))
        assert len(pieces) > 3
        assert [event for piece in pieces for event in piece] == list(week)
