"""Reads a request in ordinary words, such as "push the venue a week", as an act: a command that may lack its todo.

A question, a negation, a condition and a request of several steps have no reading.
"""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace

from rapidfuzz.distance import OSA

from agent.language.lexicon import lexicon
from agent.language.script import has_han, normalised
from agent.perception.act_phrases import FREE_TEXT, act_list, act_pattern, act_phrases
from agent.perception.act_slots import ActBuilder
from agent.perception.command_phrases import PUNCTUATION, PUNCTUATION_OR_EMOJI, command_pattern, without_ending
from domain.commands import Act, Mood, Reference, Verb
from domain.people import Roster
from domain.requests import Request
from domain.teams import Team
from domain.todos import TODO_ID, todo_id

MAX_LENGTH = 240
MAX_CLAUSES = 3

_CLAUSE_BREAK = re.compile(r"[,;。!，；！]+ ?|\.+ | [-–—]+ |—+| (?:because|cause|cuz|since|so) |因为|因為|所以")
_AROUND_SUBJECT = re.compile(r"^.* (?=the )| by (?:mistake|accident)|(?<=..)(?:还|没|不|已|其实|是|又|有问题|.错了).*")
_TICK = re.compile("[✅✔☑]|:white_check_mark:")


def read_acts(request: Request, team: Team, roster: Roster) -> list[Act]:
    """The readings of a request, the likeliest first. Only the team's todos can tell which is meant."""
    if len(request.text) > MAX_LENGTH:
        return []
    text, is_polite = _without_courtesies(" ".join(request.text.replace("\n", ", ").split()))
    if _is_question(normalised(text)):
        return []
    parser = _ActParser(ActBuilder(request, team, roster))
    acts = [*parser.in_clause(text), *parser.beside_remarks(text)]
    if not acts and _TICK.search(text):
        acts = parser.in_clause(f"{_TICK.sub('', text).strip(' ️')} done")
    # Nobody asks politely for a report: "can you check the budget is done".
    return [replace(act, is_polite=is_polite) for act in acts if not is_polite or _is_request(act)]


def _without_courtesies(text: str) -> tuple[str, bool]:
    """The request itself, and whether it was put as "can you…?", whose question mark asks nothing."""
    if inside := re.search(act_pattern("asking_inside"), normalised(text)):
        text = text[inside.start() : inside.end()] + text[: inside.start()] + text[inside.end() :]
    text, opening = _without_opening(text)
    asking = f"{command_pattern('asking')}|{act_pattern('asking')}"
    is_polite = re.search(asking, opening + normalised(text[:1])) is not None
    if is_polite or re.search(act_pattern("pleading"), opening):
        # After a mere "please", 了吗 still asks what has happened.
        endings = f"{'' if is_polite else '(?<!了)'}(?:{act_pattern('asking_end')})|{command_pattern('closing')}"
        text = text[: len(without_ending(normalised(text), endings, PUNCTUATION))]
    return text, is_polite


def _is_question(words: str) -> bool:
    marks = f"{command_pattern('question')}|{act_pattern('question')}"
    return bool(re.search("[?❓❔🤔❌]", words) or re.search(marks, _bare(words, kept="呢|(?<=干)嘛")))


def _is_request(act: Act) -> bool:
    return act.mood is Mood.ORDER or act.command.verb in (Verb.ADD, Verb.ASSIGN, Verb.NUDGE, Verb.BLOCK)


class _ActParser:
    def __init__(self, builder: ActBuilder) -> None:
        self._builder = builder

    def in_clause(self, text: str) -> list[Act]:
        text = _with_verb_corrected(_without_opening(text)[0])
        acts = list(dict.fromkeys(self._readings(text)))
        if re.search(r"了吧\W*$", normalised(text)):  # 关了吧 is an order, but 做完了吧 asks whether it is so
            return [act for act in acts if act.mood is Mood.ORDER and act.command.verb in (Verb.DONE, Verb.DROP)]
        return acts

    def _readings(self, text: str) -> Iterator[Act]:
        whole = normalised(text)
        bare, with_text = _bare(whole), without_ending(whole, command_pattern("closing"), "[ ,.!。~]")
        if re.search(act_pattern("further_step"), whole):
            return
        for phrase in act_phrases():
            ends_in_text = phrase.parts[-2] in FREE_TEXT
            words = with_text if ends_in_text else bare
            for places in phrase.fillings(words):
                before_title = words[: places["title"].start] if "title" in places else words  # it may say anything
                act = self._builder.build(phrase, {name: text[place].strip() for name, place in places.items()})
                if act and not re.search(act_pattern("condition"), before_title):
                    is_broken = "," in words and not ends_in_text and not act.command.todos  # "the budget, close it"
                    yield replace(act, mood=Mood.TERSE) if is_broken else act

    def beside_remarks(self, text: str) -> list[Act]:
        """The readings of the one clause that asks for something, where the others only give a reason."""
        clauses = [clause for clause in _CLAUSE_BREAK.split(text) if _bare(normalised(_without_opening(clause)[0]))]
        guards = f"{act_pattern('condition')}|{act_pattern('further_step')}"
        if not 1 < len(clauses) <= MAX_CLAUSES or re.search(guards, normalised(text)):
            return []
        readings = {clause: self.in_clause(clause) for clause in clauses}
        main = min(clauses, key=lambda clause: min((list(Mood).index(a.mood) for a in readings[clause]), default=9))
        remarks = [clause for clause in clauses if clause != main]
        if not remarks or not all(self._is_remark(remark, readings[remark]) for remark in remarks):
            return []
        reported = (act.reference for remark in remarks for act in readings[remark])
        named = [*_opening_ids(remarks), *(reference for reference in reported if reference and not reference.points)]
        subjects = [*named, Reference(_AROUND_SUBJECT.sub("", normalised(remarks[0])))]
        acts: list[Act] = []
        for act in (replace(act, is_whole=False) for act in readings[main]):
            if act.reference == Reference(points=True):
                acts += [replace(act, reference=replace(subject, points=True)) for subject in subjects]
            else:
                acts.append(replace(act, also_named=tuple(named)))
        return acts

    def _is_remark(self, clause: str, readings: Sequence[Act]) -> bool:
        words = normalised(clause).strip()
        is_short = len(words) < 3 if has_han(words) else " " not in words and not readings
        about_others = any(act.command.todos for act in readings) and not _opening_ids([clause])
        is_order = any(act.mood is Mood.ORDER or len(act.command.todos) > 1 for act in readings) or about_others
        is_order |= words.split(" ")[0] in lexicon().verbs
        return not (is_short or is_order or re.search(act_pattern("no_remark"), words) or self._builder.is_date(words))


def _opening_ids(remarks: Sequence[str]) -> list[Reference]:
    """The todo that each remark opens with, as in "T-13 isn't done"."""
    openings = (re.match(TODO_ID, normalised(remark).strip()) for remark in remarks)
    return [Reference(ids=(todo_id(int(found[1])),)) for found in openings if found]


def _without_opening(text: str) -> tuple[str, str]:
    """The text from its first word that matters, and the greetings and courtesies before that."""
    openings = (command_pattern("asking"), act_pattern("asking"), act_pattern("opening"), command_pattern("opening"))
    courtesies = "|".join(f"(?:{each})" for each in openings)
    found = re.match(rf"(?:[ ,.:!。`*_]|(?:{courtesies})(?![a-z])|(?:{courtesies})(?<![a-z]))*", normalised(text))
    opening = found[0] if found else ""
    return text[len(opening) :], opening


def _bare(words: str, kept: str = "$^") -> str:
    """The words without the thanks, particles and emoji at their end, except for those that match `kept`."""
    endings = f"{command_pattern('closing')}|{command_pattern('small_talk')}|{act_pattern('closing')}"
    return without_ending(words, f"(?!{kept})(?:{endings})", PUNCTUATION_OR_EMOJI)


def _with_verb_corrected(text: str) -> str:
    """The text with "clsoe", or the "closing" of "would you mind closing", as "close"."""
    first, gap, rest = text.partition(" ")
    word, verbs, known = first.lower(), act_list("verbs"), lexicon()
    if word.endswith("ing"):
        near = [verb for verb in verbs if word[:-3] in (verb, verb.removesuffix("e"), verb + verb[-1])]
    elif word in known.verbs or word in known.base_forms or word in verbs or word.endswith(("s", "d", "r")):
        near = []
    else:
        near = [verb for verb in verbs if OSA.distance(word, verb) == 1 and (len(verb) > 5 or set(word) <= set(verb))]
    return f"{near[0]}{gap}{rest}" if len(near) == 1 and len(word) > 3 and rest else text
