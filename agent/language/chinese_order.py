"""Puts a Chinese action and its object in the order of a title.

Chat names the thing first and leaves it out after the verb (场地我跟文化馆谈). A title puts it back (跟文化馆谈场地).
"""

import re
from collections.abc import Sequence

from agent.language.lexicon import lexicon
from agent.language.regexes import one_of
from agent.language.script import in_script, simplified
from agent.language.tokens import HAN, is_han
from agent.language.word_classes import Word, WordClass, opens_with_a_dictionary_noun, words_of

COVERBS = "跟和向找请叫让给帮去到在用从把按"  # each opens a phrase that stands before the verb
_NUMERAL = r"[\d一二两三四五六七八九十百千万几半]"
_SOFTENERS = re.compile(
    r"一下(?:下(?![周个午]))?|(?<=[看问查找催试跟改做写对理排测])下(?![单载架午周个])"
    r"|(?:一遍|一次|一趟|[吧啦呀哈哦喔嘛呢了下喎]|给[你我]|再说){1,40}+$"
)
_DEMONSTRATIVE = re.compile("[这那][个批些件张份条题台次]|的事$")
_RESULT = re.compile("(?:清楚|干净|出来|起来|[完好掉上齐])$")
_DESTINATION = re.compile("(?:到|给|去|进|成|在|入|回|过来|过去)")
_NOT_IN_A_NAME = re.compile("[是有没不要得了吗都也就还很]")


def without(pattern: re.Pattern[str], text: str) -> str:
    """The text less what the pattern finds in its Simplified form."""
    for found in reversed(list(pattern.finditer(simplified(text)))):
        text = text[: found.start()] + text[found.end() :]
    return text


def plain(action: str) -> str:
    """Without what only softens it: 看一下报告吧 is 看报告, and 起个草 is 起草."""
    action = without(_SOFTENERS, action).strip()
    key = simplified(action)
    if key[1:2] == "个" and key[:1] + key[2:3] in lexicon().words["compound"]:
        return action[0] + action[2:]
    return action


def in_script_of(word: str, text: str) -> str:
    """A word that we add, in the script that the author wrote in."""
    return word if simplified(text) == text else in_script(word, "zh-Hant")


def joined(*parts: str) -> str:
    """Latin words are set off by spaces where the author does so, and always from each other."""
    is_spaced = any(" " in part or "#" in part or "-" in part for part in parts)
    text = ""
    for part in filter(None, parts):
        latin = sum(not is_han(edge) for edge in (text[-1], part[0])) if text else 0
        text += " " * (latin == 2 or (latin == 1 and is_spaced)) + part
    return text


def opening_verb(action: str) -> str:
    """The verb of work that the action opens with, as written. Empty for 发票, which only opens like 发."""
    key, lists = simplified(action), lexicon().words
    if key[:2] in lists["noun"] or (key[:2] in lists["solid"] and key[:2] not in lists["verb"]):
        return ""
    if latin := re.match("[a-z]+", key):
        return latin[0] if latin[0] in lists["verb"] else ""
    verb = next((action[:length] for length in (3, 2, 1) if key[:length] in lists["verb"]), "")
    is_counted = key[1:2] in ("点", "个", "些", "份")  # 买点纸
    return "" if len(verb) == 1 and not is_counted and opens_with_a_dictionary_noun(key) else verb


def is_noun_phrase(text: str) -> bool:
    """Anything may stand before a 的. After it come only nouns, what modifies them, and verbs used as nouns."""
    words = words_of(text.rpartition("的")[2]) if not text.startswith(("的", "把", "按")) else ()
    if not words or re.search("[我你他她]", simplified(text)):
        return False
    for word in words:
        is_modifier = word.kind in (WordClass.ADJECTIVE, WordClass.NUMBER) or word.key in "和跟与及、"
        is_noun = word.kind in (WordClass.NOUN, WordClass.REFERENCE) or not is_han(word.key)
        is_deed = word.kind is WordClass.VERB and (len(word.key) == 2 or _is_part_of_a_noun(word, words))
        if not (is_noun or ((is_modifier or is_deed) and not _NOT_IN_A_NAME.search(word.key))):
            return False
    return not re.search("(?:[上下里内前后多]|[上下里外]面)$", words[-1].key)


def _is_part_of_a_noun(word: Word, words: Sequence[Word]) -> bool:
    """jieba splits a noun that it does not know, and may take one of its characters for a verb."""
    return word is not words[0] and word.key not in lexicon().words["verb"]


def with_object(action: str, thing: str) -> str | None:
    """None when the two make no phrase together."""
    action, thing = plain(action), without(_DEMONSTRATIVE, thing).strip()
    if not is_noun_phrase(thing):
        return None
    lead, verb, rest = _parts(action)
    key, lists = simplified(rest), lexicon().words
    if not verb or simplified(action) in lists["intransitive"]:
        return None
    if not _RESULT.sub("", key):
        if simplified(verb) in lists["verb_object"]:
            return joined(lead, in_script_of("给", action + thing), thing, verb)
        return joined(lead, full_verb(verb, action + thing), rest * (key in ("清楚", "齐")), thing)
    measures = one_of(lists["measure"])
    if count := re.match(rf"{_NUMERAL}* ?(?:{measures}|间|位|名|版)(?:新的)?(?=$|给|送|换上|过来|回来|备)", key):
        return joined(lead, verb + rest[: count.end()], thing, without(re.compile("[过回]来$"), rest[count.end() :]))
    if _DESTINATION.match(key) or simplified(verb) in lists["moving"] or verb[1:] == "去":
        return joined(lead, "把", thing, verb + rest)
    return _with_both(lead, verb, rest.removeprefix("个").removeprefix("個"), thing)


def full_verb(verb: str, text: str) -> str:
    spelled_out = lexicon().full_verbs.get(simplified(verb))
    return in_script_of(spelled_out, text) if spelled_out else verb


def _parts(action: str) -> tuple[str, str, str]:
    """The phrase before the verb, the verb, and what follows it."""
    starts = [0]
    if simplified(action[:1]) in COVERBS and len(opening_verb(action)) < 2:
        starts = [*(word.start for word in words_of(action) if word.start > 1), len(action) - 1, 0]
    for start in starts:
        if (verb := opening_verb(action[start:])) and (start or len(action) == 1 or verb not in "跟给帮"):
            return action[:start], verb, action[start + len(verb) :].strip()
    is_verb = [word.kind for word in words_of(action)] == [WordClass.VERB] and len(action) == 2
    return ("", action, "") if is_verb else ("", "", action)


def _with_both(lead: str, verb: str, own: str, thing: str) -> str | None:
    """The action has an object of its own, which is the thing itself, a part of it, or something added to it."""
    if thing.endswith(own):
        return joined(lead, verb, thing)
    if own in thing or thing in own or own.startswith(("完", "好")) or not is_noun_phrase(own):
        return None
    if simplified(verb) in lexicon().words["adding"]:
        return joined(lead, in_script_of("给", verb + own + thing), thing, verb, own)
    is_part = re.fullmatch(f"[{HAN}]{{2,4}}|[ -~]+", own) and "的" not in thing + own
    lists, key = lexicon().words, simplified(own)
    is_second_verb = len(verb) > 1 and key not in lists["noun"] and not lists["verb"].isdisjoint((key[0], key[-1]))
    return joined(lead, verb, thing, "的", own) if is_part and not is_second_verb else None
