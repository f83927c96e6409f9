"""Writes a Chinese title from an action and its subject, and tells whether one can be sent as it is."""

import re

from agent.language.action_text import points_back
from agent.language.chinese_order import (
    COVERBS,
    full_verb,
    in_script_of,
    is_noun_phrase,
    joined,
    opening_verb,
    plain,
    with_object,
    without,
)
from agent.language.lexicon import lexicon
from agent.language.script import simplified
from agent.language.tokens import HAN, is_han
from agent.language.word_classes import WordClass, words_of

MAX_WORDS = 18
_ASIDES = re.compile(
    rf"^(?:[先再就也要得]|顺便|帮[你我忙手他她])+(?=..)|(?<=[{HAN}]) (?=[{HAN}]).*"
    r"|[给跟][他她]们?(?=..)(?!.?.?的)|(?<=.)帮[手忙]"
    r"|(?<=....)(?:然后|顺便|免得|省得|不然|因为).*|[这那](?:[个批些份件张台条]|[^天年]的)|(?<=.)[得要](?=[加换改补修绑删].?$)|(?:比比|试试|看看|瞅瞅)(?<=.....)$"
)
_NAMING = (WordClass.NOUN, WordClass.REFERENCE)
_LOOSE_END = re.compile("(?:基本|压根|确定|一样|一点|再说|真系|看|(?<![签报])到|[的跟和把给在要得完])$")
_WANTS = re.compile(r".{2,12}?要(?= ?[\d一两三四五六七八九十几])")
_ONE = re.compile("^个(?=..)(?!人)")
_REPEATED_VERB = re.compile(r"(?<=([问看查催追改对理测]))一?\1")
_ONLY_IN_TALK = re.compile(
    r"[我你它吗呢吧啦啊呀谁啲嘅咗喎嚟唔冇]|(?<!其)[他她]|[这那哪](?![年天])|什么|怎么|[了是](?!否)|[没不很都也](?![^的]{0,6}的|良|锈)"
    r"|还[没是在要有]|(?<![主重纪摘需概])要(?![求点素用的])|(?<![所没现持])有(?![效限关机线])|^的"
)


def tidied(action: str) -> str:
    """The action without softeners, pronouns and whatever follows a pause, and with its verb first."""
    action = plain(without(_REPEATED_VERB, without(_ASIDES, action)))
    if action.startswith("去") and any(word.kind is not WordClass.NOUN for word in words_of(action[1:])[:1]):
        action = action[1:]
    verb = opening_verb(action)
    rest = action[len(verb) :]
    if verb and rest and any(word.end == len(verb) and word.key != "对" for word in words_of(action)):
        verb = full_verb(verb, action)
    return verb + without(_ONE, rest) if verb else _verb_first(action)


def title_for(action: str, subject: str, message: str) -> str | None:
    """None when the subject does not fit the action. `message` shows which script the author writes."""
    if not subject:
        return _with_a_verb(action, message) if _lacks_a_verb(action) else action
    if not action or simplified(action) in lexicon().words["light"] - {"做", "看", "办", "跟进", "安排"}:
        return _with_a_verb(subject, message) if is_noun_phrase(subject) else None
    return with_object(action, subject)


def is_sendable(title: str) -> bool:
    """Whether it has a verb and a thing, and nothing that belongs only in talk."""
    key, words = simplified(title), words_of(title)
    if len(title) < 3 or not 0 < len(words) <= MAX_WORDS or _ONLY_IN_TALK.search(key) or _LOOSE_END.search(key):
        return False
    if not (verb := simplified(opening_verb(title))):  # then its object, or a phrase such as 跟客户, comes first
        return len(words) > 1 and any(
            word.kind is WordClass.VERB or opening_verb(title[word.start :]) for word in words
        )
    thing = key[len(verb) :].strip()
    if verb in ("处理", "完成", "看", "看看") and re.fullmatch(r".{,2}|[a-z]+|\d+", thing):
        return False  # 处理数学 says neither what nor how
    has_noun = any(word.end > len(verb) and (word.kind in _NAMING or len(word.key) > 1) for word in words)
    return has_noun and not (points_back(title) and len(thing) < 5) and thing not in lexicon().words["vague"]


def _lacks_a_verb(action: str) -> bool:
    """舞台设计图 has none. 召回服务扩容 ends in one, but in 会员的分析 that is a noun."""
    if not action or opening_verb(action) or simplified(action[0]) in COVERBS or not is_noun_phrase(action):
        return False
    head = action.rpartition("的")[2]
    if "的" in action and len(head) <= 4:
        return True
    words = words_of(head)
    length = sum(map(is_han, head))  # jieba misses a verb that it has merged with its neighbour
    has_inner_verb = length > 7 or (length > 4 and any(word.kind is WordClass.VERB for word in words[:-1]))
    return not has_inner_verb and words[-1].key not in lexicon().words["verb"]


def _with_a_verb(thing: str, message: str) -> str:
    lists, key = lexicon().words, simplified(thing).lower()
    is_made = key.endswith(tuple(lists["deliverable"])) or key[-2:] in lists["compound"]
    return joined(in_script_of("完成" if is_made else "处理", message), thing)


def _verb_first(action: str) -> str:
    """把文档翻新 is 翻新文档, and 欠费名单拉一份 is 拉一份欠费名单."""
    if wanted := _WANTS.match(simplified(action)):  # 客户要三台样机
        who, thing = action[: wanted.end() - 1], action[wanted.end() :].strip()
        return (
            joined(in_script_of("给", action), who, in_script_of("准备", action), thing)
            if is_noun_phrase(who)
            else action
        )
    start = int(action.startswith("把"))
    if not start and (simplified(action[:1]) in COVERBS or is_noun_phrase(action)):
        return action
    for at in (word.start for word in words_of(action)[: 2 * MAX_WORDS] if word.start > start + 1):
        rest = action[at:]
        opens_action = (
            (opening_verb(rest) and (start or len(rest) > 1 or simplified(rest) in "改修换补写做发寄交"))
            or rest[0] in "跟去"
            or (start and len(rest) == 2)
        )
        reordered = opens_action and "的" not in rest[:4] and with_object(rest, action[start:at].strip())
        if reordered and not (start and simplified(reordered[0]) == "给"):
            return reordered
    return action
