"""The work that a clause names: "send the deck to Ana", out of "I'll just send the deck to Ana today so she has it"."""

from dataclasses import dataclass

from agent.language.action_text import noun_phrase, tidy
from agent.language.chinese_order import joined, with_object
from agent.language.clauses import Clause
from agent.language.lexicon import lexicon
from agent.language.patterns import Span
from agent.language.terms import terms_of, vague_terms
from agent.language.tokens import WHEN, WHO

_BEFORE_THE_VERB = ("<adverb>", WHEN, "<after_when>")
_BEFORE_THE_TOPIC = ("<lead>", WHO, WHEN, "<after_when>", "<honorific>")


@dataclass(frozen=True, slots=True)
class VerbPhrase:
    text: str  # empty when the words say no more than "I'll take it"
    terms: frozenset[str]  # of its object
    verb: str  # "work", "weak", "light", "unknown" or "none"
    lacks_object: bool = False  # 叫师傅去修


def action_after(clause: Clause, cue: Span, form: str) -> VerbPhrase | None:
    """What follows a cue such as "can you". None when that is no work: "can you believe it"."""
    return _chinese_action(clause, cue) if clause.is_chinese else _english_action(clause, cue, form)


def action_named(clause: Clause, after: int = 1) -> VerbPhrase:
    """A clause that is the name of the work and nothing else, as in a list."""
    start = clause.skip(after, *_BEFORE_THE_TOPIC, "<bullet>", "<article>", "再")
    if reordered := _verb_first(clause, start):
        return VerbPhrase(reordered, clause.terms_in(start, clause.end), "work")
    end = clause.trim(start, clause.end, WHO, "<honorific>")
    verb = "work" if clause.find("<verb>", start=start, end=end if clause.is_chinese else start + 1) else "none"
    return VerbPhrase(tidy(clause, start, _end_of_work(clause, start, end)), clause.terms_in(start, end), verb)


def _english_action(clause: Clause, cue: Span, form: str) -> VerbPhrase | None:
    if form in ("mine", "yours", "passive"):
        return _action_on_subject(clause, cue, form)
    start = min(clause.skip(cue[1], *_BEFORE_THE_VERB, WHO), clause.end)
    if clause.key(start) == "do" and clause.after(
        after := clause.skip(start + 1, "<adverb>"), "<verb>", "<idle>", "<talk_verb>"
    ):
        start = after  # "I do think"
    if clause.key(start) == "be" and clause.after(start + 1, "<doing>"):
        start += 1
    if start == clause.end:
        return VerbPhrase("", frozenset(), "light")
    if (clause.after(start, "<idle>", "<talk_verb>") or 0) >= (clause.after(start, "<verb>", "<light>") or 1):
        return None
    end = max(start + 1, clause.trim(start, _end_of_work(clause, start, clause.end), "<polite>"))
    if clause.key(end - 1) == WHO and clause.find("you", end=start) and not clause.after(end - 2, "<joint>", "<verb>"):
        end -= 1  # "can you do the forms Ben"
    if form == "thing" and clause.key(cue[0]) == "needs":  # "the shed needs a clear-out"
        first = clause.skip(1, "<lead>")
        needy = noun_phrase(clause, first, cue[0]) or "it"
        return VerbPhrase(f"{tidy(clause, start, end)} for {needy}", _object_terms(clause, first, end), "none")
    if form in ("get", "want", "thing") or clause.after(start, "<determiner>"):
        return VerbPhrase(tidy(clause, start, end), _object_terms(clause, start, end), "none")
    return _verb_phrase(clause, start, end, form)


def _verb_phrase(clause: Clause, start: int, end: int, form: str) -> VerbPhrase | None:
    if clause.key(start).startswith("<"):  # a name, a link or a quotation is no verb
        return None
    verb = lexicon().base_forms.get(clause.key(start), clause.key(start))
    light = clause.after(start, "<light>")
    terms = _object_terms(clause, light or start + 1, end)
    if verb in ("have", "get") and (caused := _caused(clause, start, end)):
        return VerbPhrase(caused, terms - terms_of(caused.split()[0]), "work")
    if verb == "be" or (verb == "go" and clause.key(start + 1) == "to" and form in ("doing", "clipped")):
        return None
    kind = "weak" if verb in lexicon().words["weak"] else "work" if verb in lexicon().words["verb"] else "unknown"
    if (light or verb in lexicon().words["light"]) and not terms:
        return VerbPhrase("", terms, "light")
    verb = "get" if verb == "have" else verb
    return VerbPhrase(f"{verb} {tidy(clause, start + 1, end)}".strip(), terms, kind)


def _caused(clause: Clause, start: int, end: int) -> str | None:
    """Turn "get the forms sent off" into "send off the forms"."""
    for position in range(start + 2, end):
        if clause.key(position) in lexicon().words["past"] and not clause.after(position - 1, "<determiner>"):
            stop = clause.skip(position + 1, "<particle>")
            if clause.after(stop, "<word>") and not clause.after(stop, "<joint>"):
                continue
            verb = lexicon().base_forms[clause.key(position)]
            parts = (tidy(clause, position + 1, stop), tidy(clause, start + 1, position), tidy(clause, stop, end))
            return " ".join(filter(None, ("finish" if verb == "do" else verb, *parts)))
    return None


def _action_on_subject(clause: Clause, cue: Span, form: str) -> VerbPhrase:
    """In "the flags need to be removed" and "the deck is mine", the object comes first."""
    start = clause.skip(1, "<lead>", WHO) if form == "yours" else clause.skip(1, "<lead>")
    end = clause.trim(start, max(start, cue[0]), "<adverb>", "that", "which")
    if verb_before := clause.find("<finite>", start=start + 1, end=end):  # "there is a backlog that must be entered"
        start = clause.skip(verb_before, "<finite>")
    terms = _object_terms(clause, start, end)
    thing = noun_phrase(clause, start, end) if terms else "it"
    verb = lexicon().base_forms.get(clause.key(cue[1]), "do") if form == "passive" else "do"
    if verb in lexicon().words["light"]:
        return VerbPhrase(thing if terms else "", terms, "light")
    return VerbPhrase(f"{verb} {thing}", terms, "work")


def _chinese_action(clause: Clause, cue: Span) -> VerbPhrase | None:
    """The object may come before the cue, as in 报价单我来写; the title puts it back after the verb."""
    start = clause.skip(cue[1], *_BEFORE_THE_VERB, "你", "我", WHO, "麻烦", "请")
    if (clause.after(start, "<idle>") or 0) >= (clause.after(start, "<verb>") or 1):
        return None
    if (
        clause.key(start - 1) in ("去", "帮")
        and start < clause.end
        and not clause.after(start, "<verb>", "<light>", "<particle>", "把")
    ):
        start -= 1  # 去纸行拿纸样
    topic, topic_terms = _topic(clause, cue[0])
    verb_end = clause.after(start, "<verb>", "<light>")
    own_terms = _object_terms(clause, _after_verb(clause, start), clause.end)
    kind = "work" if clause.find("<verb>", start=start) else "unknown"
    if clause.skip(_after_verb(clause, start), "<pronoun>", WHEN) < clause.end and (own_terms or not topic):
        words = _verb_first(clause, start) or tidy(clause, start, clause.end)
        text = (with_object(words, topic) or joined(topic, words)) if topic else words
        return VerbPhrase(text, topic_terms | own_terms, kind, not topic and _ends_in_verb(clause, start))
    if verb_end is None or clause.after(start, "<light>") == verb_end:
        return VerbPhrase(topic, topic_terms, "light")
    verb = clause.words(start, verb_end)
    return VerbPhrase((topic and with_object(verb, topic)) or joined(verb, topic), topic_terms, kind)


def _topic(clause: Clause, end: int) -> tuple[str, frozenset[str]]:
    start = clause.skip(1, *_BEFORE_THE_TOPIC, "<bullet>", "<pronoun>")
    end = clause.trim(start, max(start, end), WHO, "<adverb>", "<pronoun>", "<honorific>", "<dangling>", "的事")
    terms = _object_terms(clause, start, end)
    return tidy(clause, start, end) if terms else "", terms


def _after_verb(clause: Clause, start: int) -> int:
    """Past the verb and what only softens it: 催催, 理一理, 改一下."""
    end = clause.after(start, "<verb>", "<light>") or start
    again = end + (clause.key(end) == "一")
    if end > start and all(clause.key(again + n) == clause.key(start + n) for n in range(end - start)):
        end = again + end - start
    return clause.skip(end, "<particle>") if end > start else start


def _ends_in_verb(clause: Clause, start: int) -> bool:
    last = clause.trim(start, clause.end, "<particle>", "<polite>", "上") - 1
    return (
        "把" not in clause.labels and clause.after(last, "<verb>") is not None and not clause.after(last - 1, "<word>")
    )


def _verb_first(clause: Clause, start: int) -> str | None:
    """把灭火器换一下 is 换灭火器."""
    for position in range(start + 3, clause.end) if clause.key(start) in ("把", "将") else ():
        verb_end = clause.after(position, "<verb>")
        if verb_end and clause.skip(_after_verb(clause, position), "<polite>") == clause.end:
            thing = tidy(clause, start + 1, clause.trim(start + 1, position, "<adverb>"))
            verb = clause.words(position, verb_end + (clause.key(verb_end) == "掉"))
            return with_object(verb, thing) or joined(verb, thing)
    return None


def _end_of_work(clause: Clause, start: int, end: int) -> int:
    """An "if" close to the verb belongs to it, as in "ask them if we can borrow it"."""
    ends = (clause.find("<tail>", start=start + 2, end=end), clause.find("if", start=start + 4, end=end))
    return min(filter(None, ends), default=end)


def _object_terms(clause: Clause, start: int, end: int) -> frozenset[str]:
    return clause.terms_in(start, end) - vague_terms()
