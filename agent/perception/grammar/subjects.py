"""What a clause is about, in words fit for a title."""

from collections.abc import Iterator

from agent.language.clauses import Clause
from agent.language.patterns import Span
from agent.language.terms import approx_word_count, vague_terms, verb_terms
from agent.language.titles import noun_phrase, tidy
from agent.language.tokens import WHEN, WHO
from domain.frames import Subject


def subject_of(clause: Clause) -> Subject | None:
    if clause.terms <= vague_terms() or "several" in clause.cues:
        return None
    if clause.start == 0 and clause.closer == "," and clause.is_chinese and clause.stop <= 2:
        return None  # a name that is not on the roster, or a cry
    start = clause.skip(1, "<lead>", "<bullet>", WHEN, "<after_when>")
    if clause.key(start) == WHO and clause.text[clause.tokens[start].start] == "@":
        start += 1
    statement, is_problem = tidy(clause, start, clause.end), "problem" in clause.cues and clause.closer != "?"
    if not statement:
        return None
    if clause.is_chinese:
        return Subject(statement, _chinese_thing(clause, start), is_problem)
    return Subject(statement, _english_thing(clause, start), is_problem)


def _chinese_thing(clause: Clause, start: int) -> str:
    """The topic: what comes before the first word that says something about it, as 制冰机 in 制冰机又坏了."""
    if (reporting := clause.find("<reporting>", start=start)) is not None:
        start = clause.skip(reporting, "<reporting>")
    start = clause.skip(start, "我们", "我", "的", "<pronoun>")
    end = clause.find("<finite>", WHEN, start=start + 1) or clause.end
    if clause.key(end) == "了" or (end == clause.end and ("problem" in clause.cues or end - start > 10)):
        return ""  # there is a predicate, and no telling where it starts
    if clause.key(end) == "不" and clause.key(end + 1) in "了上开到动住出":
        end -= 1  # 测不了
    if clause.after(end, "<lacks>") and clause.after(clause.skip(end, "<lacks>"), "<word>", "<number>"):
        return ""  # in 模型没有回滚脚本 the point is what is missing
    terms = clause.terms_in(start, end) - vague_terms()
    slack = 1.5 if "problem" in clause.cues else 0  # "is broken" adds less to a title than other predicates do
    if (
        not terms
        or clause.after(start, "<finite>", "<verb>")
        or approx_word_count(terms) < approx_word_count(clause.terms - terms) - slack
    ):
        return ""
    return tidy(clause, start, end)


def _english_thing(clause: Clause, start: int) -> str:
    """The noun phrase that carries most of the clause's meaning."""
    for first, last in _noun_phrases(clause, start):
        terms, is_definite = clause.terms_in(first, last), clause.after(first, "<determiner>")
        others = len(clause.terms - terms)
        is_enough = len(terms) >= max(1 if is_definite or not others else 2, min(2, others), others - 1) and (
            is_definite or not terms <= verb_terms()
        )
        if is_enough and not clause.find("and", "if", "<person>", WHO, start=first + 1, end=last):
            return noun_phrase(clause, first, last)
    return ""


def _noun_phrases(clause: Clause, start: int) -> Iterator[Span]:
    """The subject and the object; or the whole clause, if it is short and has no verb."""
    verb = clause.find("<finite>", "<existential>", start=start)
    if verb is None:
        opens_as_noun = not clause.after(start, "<past>", "<not>", "<verb>", "<doing>")
        if clause.end - start <= 6 and opens_as_noun and not clause.find("<person>", "<past>"):
            yield start, clause.end
        return
    if not clause.after(start, "<person>"):
        yield start, verb
    rest = clause.skip(verb, "<existential>", "<finite>", "<past>", "<adverb>", "<linking>")
    if (
        clause.after(rest, "<determiner>")
        or clause.after(verb, "<existential>")
        or clause.find("<linking>", start=verb, end=rest)
    ):
        yield rest, clause.find("<tail>", "<finite>", start=rest + 1) or clause.end
