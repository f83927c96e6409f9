"""What packing, linking, validators and dates lose of a perfect reading. This says nothing of any model's accuracy."""

from datetime import timedelta
from functools import partial

import pytest

from agent.weekly_run import extract_and_check
from pipelines.evaluation.case_files import TUNED, read_case
from pipelines.evaluation.replay import at_intervals, replay
from pipelines.evaluation.scoring import score
from tests.support.model.perfect import PerfectModel

CASES = ("saas-launch", "agency", "food-bank", "app-team", "design-studio", "factory")


@pytest.mark.parametrize("window", [4096, 128_000])
@pytest.mark.parametrize("name", CASES)
def test_nothing_of_a_perfect_reading_is_lost(serve, start, name, window):
    case = read_case(TUNED / f"{name}.json", "telegram" if name in CASES[3:] else "slack")
    perfect = PerfectModel(case)
    server = serve(script=perfect, window=window)
    extractor = start(server).extractor(name)
    extractions = []

    def extract(week):
        extractions.append(extract_and_check(week, extractor))
        return extractions[-1]

    result = score(case, replay(case, extract))
    assert not [extraction.caveats for extraction in extractions if extraction.caveats]
    assert not any(request.refused for request in server.requests)
    assert perfect.read == {perfect.place(event) for week in case.weeks for event in week}
    assert result.mistakes == ()
    assert result.measures["exact"] == result.measures["status"] == 1
    assert (len(server.requests) > len(case.weeks)) == (window == 4096)


@pytest.mark.parametrize("name", ["agency", "factory"])
def test_nothing_of_it_is_lost_by_reading_every_hour(serve, start, name):
    case = read_case(TUNED / f"{name}.json")
    extractor = start(serve(script=PerfectModel(case))).extractor(name)
    ledgers = replay(case, partial(extract_and_check, extractor=extractor), partial(at_intervals, timedelta(hours=1)))
    assert score(case, ledgers).mistakes == ()
