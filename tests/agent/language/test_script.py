import subprocess
import sys

from hypothesis import given
from hypothesis import strategies as st

from agent.language.script import in_script, simplified


def test_traditional_characters_are_simplified_in_place():
    assert simplified("妳下週三 OK 嗎？😀 禮拜五") == "你下周三 OK 吗？😀 礼拜五"


@given(st.text(st.characters(min_codepoint=0x3400, max_codepoint=0x9FFF) | st.characters()))
def test_simplifying_keeps_the_length(text):
    assert len(simplified(text)) == len(text)


def test_text_without_han_characters_loads_no_converter():
    program = "import sys, agent.language.script as s; s.simplified('café 😀'); sys.exit('opencc' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", program], check=False).returncode == 0


def test_text_is_shown_in_the_teams_script():
    assert in_script("下周发给理发店", "zh-Hant") == "下週發給理髮店"
    assert in_script("下週發什麼", "zh-Hans") == in_script("下周发什么", "zh-Hans") == "下周发什么"
    assert in_script("下週", "en") == "下週"


def test_broken_characters_survive_conversion():
    assert in_script("发\0送\ud83d后", "zh-Hant") == "發\0送\ud83d後"
