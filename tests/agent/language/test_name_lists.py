import pytest

from agent.language.name_lists import split_names


@pytest.mark.parametrize(
    ("text", "names"),
    [
        ("Ana, Bo & Cy", "Ana|Bo|Cy"),
        ("@ana @bo", "@ana|@bo"),
        ("Ana (she/her), Bo", "Ana (she/her)|Bo"),
        ("王和平", "王和平"),
        ("小王和小李、我", "小王|小李|我"),
    ],
)
def test_a_list_of_names_is_split_but_no_name_is(text, names):
    assert "|".join(split_names(text, {"王和平"}.__contains__)) == names
