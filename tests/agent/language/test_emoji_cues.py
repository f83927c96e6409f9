import pytest

from agent.language.clauses import clauses_of


@pytest.mark.parametrize(("text", "cue"), [("👍", "yes"), ("🙋", "take"), ("so true 😂", "laughs")])
def test_an_emoji_is_a_cue_although_it_ends_its_clause(text, cue):
    [clause] = clauses_of(text)
    assert cue in clause.cues
