"""How a week is cut into the pieces that are read as it happens."""

from datetime import timedelta
from functools import partial

from pipelines.evaluation.case_files import TUNED, read_case
from pipelines.evaluation.replay import as_it_happens, at_intervals


def test_pieces_hold_each_message_once_and_in_order():
    week = read_case(TUNED / "agency.json").weeks[0]
    for split in (as_it_happens, partial(at_intervals, timedelta(hours=1))):
        pieces = list(split(week))
        assert len(pieces) > 3
        assert [event for piece in pieces for event in piece] == list(week)
