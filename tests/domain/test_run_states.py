from datetime import UTC, datetime

import pytest
from hypothesis import given
from hypothesis import strategies as st

from domain.plans import RUN_TRANSITIONS, AssistantRun, RunState


@given(st.lists(st.sampled_from(RunState), max_size=30))
def test_a_run_moves_only_by_its_table_and_never_leaves_an_end(states):
    run = AssistantRun("launch", None, "1", datetime(2026, 3, 9, tzinfo=UTC))
    for state in states:
        if run.state not in (RunState.DONE, RunState.FAILED) and state in RUN_TRANSITIONS[run.state]:
            before, run = run, run.with_state(state)
            assert run.revision > before.revision
        else:
            with pytest.raises(ValueError, match="cannot go"):
                run.with_state(state)
