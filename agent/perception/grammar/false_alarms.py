"""Words that have the shape of a promise or a request and are something else."""

import re

from agent.language.clauses import Clause
from agent.language.patterns import Span
from agent.language.terms import approx_word_count
from agent.language.tokens import folded
from agent.perception.grammar.candidates import AMBIGUOUS_FORMS

_DAY_AHEAD = re.compile("(?:明[天早晚]|后天|下周|下星期|回头|待会|趁.{0,4}|抽空|[^以之目此]前).{0,4}把")


def is_false_alarm(clause: Clause, form: str, cue: Span) -> bool:
    start, verb = cue
    if clause.find("<not>", start=max(1, start - 1), end=start):
        return True
    if clause.is_chinese:
        is_object = clause.key(start) in ("我", "你") and clause.after(start - 1, "<coverb>") == start  # 给你, 派我去
        is_object |= clause.key(verb) in ("和", "跟") and clause.key(verb + 2) == "的"  # 我和他的记录
        return (
            is_object
            or "<away>" in clause.labels
            or _is_past(clause, form, verb)
            or (form == "dateless" and _is_bulletin(clause))
        )
    if form == "clipped":  # "sending it now", but not "sending is slow" or "Sending Mail At Scale"
        is_headline = sum(word.istitle() for word in clause.words().split()) > 2
        return is_headline or bool(clause.find("<finite>", "<past>", "<link>"))
    if form == "order":  # "test the pump", but not "Update: ..." or "test results are in"
        is_label = clause.closer == ":" or verb + 1 >= clause.end
        return is_label or bool(clause.find("<finite>", start=verb + 1, end=min(verb + 3, clause.end)))
    if form == "terse":  # minutes say "ana shepherd the release", with any verb at all
        is_talk = clause.words().startswith("@") or clause.find("<finite>", "<person>")
        return bool(is_talk) or clause.key(verb).endswith(("s", "ed", "ing"))
    return False


def _is_bulletin(clause: Clause) -> bool:
    """今日入库1860 opens with a day and a verb, as 周五前交 does, but sets no deadline and is meant for nobody."""
    return (
        clause.start == 0
        and "due" not in clause.cues
        and "你" not in clause.labels
        and approx_word_count(clause.terms) > 1
    )


def _is_past(clause: Clause, form: str, verb: int) -> bool:
    """Chinese has no tense: 我发群里 is a promise, and only the 了 of 我发群里了 makes it a report."""
    ends_done = clause.key(clause.trim(1, clause.end, "哦", "哈", "啊", "喔", "呀") - 1) == "了"
    if form == "shei":
        return ends_done
    if form in AMBIGUOUS_FORMS:
        return ends_done or "done.yi" in clause.cues or bool(clause.find("了", "过", "<not>", start=verb))
    is_offer = clause.key(clause.end - 2) in ("好", "来")  # 我来写好了, "let me write it, then"
    is_ahead = _DAY_AHEAD.search(folded(clause.words())) is not None  # 我明天把钱交了
    return ends_done and form in ("lai", "dated", "zai", "fuze", "offer") and not (is_offer or is_ahead)
