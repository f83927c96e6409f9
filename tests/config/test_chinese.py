"""The Chinese messages keep to the glossary in docs/development/chinese.md."""

import re
from pathlib import Path

import pytest

from config.catalogue import entries
from domain.excerpts import closed
from tests.commands.reading import is_understood

DOCS = Path(__file__).parents[2] / "docs"
CHINESE = ("zh-Hans", "zh-Hant")
TEXTS = {f"{key} in {language}": texts[language] for key, texts in entries().items() for language in CHINESE}


def retired_terms():
    lines = (DOCS / "development/chinese.md").read_text(encoding="utf-8").splitlines()
    _, _, *rows = (line.split("|") for line in lines if line.startswith("|"))
    return [term.strip() for row in rows for term in row[4].split(",") if term.strip()]


def test_no_retired_term_returns():
    retired = retired_terms()
    assert {"顺延", "审核"} <= set(retired)
    texts = TEXTS | {"the guide": (DOCS / "guide/zh.md").read_text(encoding="utf-8")}
    assert [(where, term) for where, text in texts.items() for term in retired if term in text] == []


def test_a_digest_is_never_called_weekly():
    about_digests = [key for key, texts in entries().items() if "recap" not in f"{key} {texts['en']}".lower()]
    assert [key for key in about_digests for each in CHINESE if re.search("[周週][报報]", entries()[key][each])] == []


@pytest.mark.parametrize(("language", "foreign_marks"), [("zh-Hans", "[「」]"), ("zh-Hant", "[“”]")])
def test_each_script_has_its_own_quotation_marks_and_closes_them(language, foreign_marks):
    texts = [each[language] for each in entries().values()]
    assert [text for text in texts if re.search(foreign_marks, text) or closed(text) != text] == []


@pytest.mark.parametrize("language", CHINESE)
def test_every_example_in_the_help_is_a_command(language):
    lines = entries()["help_commands"][language].replace("……", " M-3").splitlines()
    examples = [line.partition(" — ")[0] for line in lines]
    examples += re.findall("[“「](?!重新|取消[”」])(.+?)[”」]", " ".join(lines))  # those two need a todo's id
    assert [example for example in examples if not is_understood(example)] == []
