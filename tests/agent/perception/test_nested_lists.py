import pytest

from agent.perception.classifier import Classifier
from domain.events import Event
from domain.teams import Team
from tests.agent.perception.documents.todos import MONDAY, ROSTER


@pytest.mark.parametrize("ending", ["", " :("])
@pytest.mark.parametrize(
    ("first_line", "owners"), [("Wei (design)", ["Wei Chen", "Wei Chen"]), ("Talked to Wei about the fair", [])]
)
def test_a_name_above_a_list_owns_it_only_if_its_line_is_a_label(first_line, owners, ending):
    text = f"{first_line}\n- order paper by Friday\n- book the hall by Thursday{ending}"
    frame = Classifier(Team("launch"), ROSTER).frame(Event("slack:C1", "1", "slack:U0", MONDAY, text))

    assert [ROSTER.name_of(mention.person) for mention in frame.mentions if mention.form == "list"] == owners
