"""Cuts the words of a mention down to the verb phrase that a title starts with."""

import re
from collections.abc import Callable, Sequence

from agent.language.action_text import has_pointer
from agent.language.lexicon import lexicon
from agent.language.script import has_han
from agent.language.word_classes import Word, WordClass, is_verb_form, words_of
from domain.frames import Intent, WorkMention

MAX_WORDS = 11
MAX_CHINESE = 24  # characters
_QUESTION_WORDS = ("if", "whether", "why", "how", "what", "where", "which", "who")
_STARTS_A_CLAUSE = frozenset({
    "i", "we", "they", "he", "she", "is", "are", "was", "were", "will", "would", "should", "could", "can", "has",
    "does", "if",
})  # fmt: skip
_NOMINAL = (WordClass.NOUN, WordClass.REFERENCE, WordClass.NUMBER)
_CHINESE_FILLERS = re.compile(
    r"一下下?|(?<=[看问問查找催试試跟改])下(?![单單载載架午周週])|^(?:[先再就也要得去]|顺便|順便|[帮幫][你我忙])+(?=..)"
    r"|(?<=[\u3400-\u9fff]) (?=[\u3400-\u9fff]).*|(?:[吧啦呀哈哦喔嘛呢了下]|[给給][你我]|再[说說])+$"
)


def _from_verb(found: re.Match[str]) -> str:
    """The rest of the action, if it opens with a verb: "start migrating the lists" is "migrate the lists"."""
    first, _, rest = found["rest"].partition(" ")
    verb = lexicon().base_forms.get(first, first) if first.endswith("ing") else first
    takes_an_object = first.endswith("ing") or any(
        word.kind is not WordClass.NOUN for word in words_of(f"to {verb} {rest}")[2:3]
    )
    return f"{verb} {rest}" if verb in lexicon().words["verb"] and takes_an_object else found[0]


def _noun_to_verb(found: re.Match[str]) -> str:
    """ "Give it a quick test" is "test it"."""
    verb = "try out" if found["verb"] == "try" else found["verb"]
    return f"{verb} {found['thing'] or ''}".replace(" all", "").strip()


def _as_definite(found: re.Match[str]) -> str:
    """ "That page" is "the page", but the "that" of "send that over" is a pronoun."""
    before_noun = words_of(f"the {found['next']}")[1].kind in (WordClass.NOUN, WordClass.ADJECTIVE)
    return f"the {found['next']}" if before_noun or found[0].startswith(("my", "your")) else found[0]


_YOU_OR_ME = "you all|you guys|you|me|us"
_REWRITES: tuple[tuple[str, str | Callable[[re.Match[str]], str]], ...] = (
    (" & ", " and "),
    (r"^(?:take|have|get) an? (?:\w+ )?look\b(?: at)?", "look at"),
    # Ways of getting round to the work are not the work.
    (r"^(?:(?:more )?\w+ly|always|do|help(?: to)?|try(?: to| and)?|attempt to)(?: also)? (?P<rest>\w.*)", _from_verb),
    (r"^(?:\w+ ){1,3}(?:time|moment|effort) to (?P<rest>.*)", _from_verb),
    (r"^(?:take (?:the lead|a \w+)|have a go|spend (?:\w+ ){0,2}time)(?: in| on| at| to)? (?P<rest>.*)", _from_verb),
    (r"^(?:take up the task of|start|begin|keep|continue|work)(?: on| to)? (?P<rest>.*)", _from_verb),
    (
        r"^(?:do|make|give) (?P<thing>(?:it|this|that|them)(?: all)? )?an? (?:\w+ ){0,2}?"
        r"(?P<verb>test|review|rebase|check|merge|try)\b(?: of| on| at| over)?",
        _noun_to_verb,
    ),
    (r"^(?:claim(?= [A-Z#\d])|own|(?:take|grab|cover|do)(?= [A-Z#\d])|take(?= the(?: [\w-]+){1,3}$))", "handle"),
    # A title is read by people who do not know who "you" and "I" were.
    (rf"^(\w+) (?:{_YOU_OR_ME}) (?!to |and |if |an? $)", r"\1 "),
    (rf" (?:to|for|with) (?:{_YOU_OR_ME})\b(?! to)", ""),
    (r"\b(?:(?:my|your)(?: own)?|such an?|that|this|those|these) (?P<next>[\w\"]+)", _as_definite),
)


def verb_phrase(mention: WorkMention) -> str:
    """Empty when the mention only says "I'll take it". An item of a list stays as it was written."""
    action = mention.action
    if mention.form == "list" or not action:
        return action
    if has_han(action):
        return _verb_first(_CHINESE_FILLERS.sub("", action)[:MAX_CHINESE].strip())
    if "verb:none" in mention.marks or (mention.form in ("mine", "yours", "passive") and "verb:light" in mention.marks):
        wanted = "get" if mention.intent is Intent.NEED else "provide" if mention.form in ("get", "want") else "handle"
        action = f"{'find' if 'volunteer' in action else wanted} {action}"
    for pattern, replacement in _REWRITES:
        action = re.sub(pattern, replacement, action)
    words = words_of(f"to {action}")[1:]
    end = _phrase_end(words)
    return action[: words[end - 1].end - len("to ")] if words else ""


def is_well_formed(title: str) -> bool:
    """Whether a title reads as an instruction: it has a verb of work, and no pronoun that only the chat explains."""
    words, lists = words_of(title), lexicon().words
    if has_han(title):
        has_verb = any(word.kind is WordClass.VERB or word.key in lists["verb"] for word in words)
        return has_verb and len(title) > 3 and not re.search("[我你妳他她它了吗嗎呢是]|这个|那个|這個|那個", title)
    has_verb = len(words) > 1 and words[0].key.removeprefix("re-") in lists["verb"]
    return has_verb and not has_pointer(title) and any(word.kind in _NOMINAL for word in words_of(f"to {title}")[2:])


def _verb_first(action: str) -> str:
    """把文档翻新 is 翻新文档."""
    words = words_of(action)
    is_inverted = (
        len(words) > 2 and words[0].key == "把" and words[-1].kind is WordClass.VERB and len(words[-1].key) == 2
    )
    return words[-1].text + action[1 : words[-1].start] if is_inverted else action


def _phrase_end(words: Sequence[Word]) -> int:
    """Where the verb phrase ends: before the author goes on to another thought, and on a word that can end a title."""
    end = next((at for at in range(1, len(words)) if _starts_an_aside(words, at)), len(words))
    if end > MAX_WORDS:
        joints = [at for at in range(3, MAX_WORDS + 1) if words[at].key in lexicon().words["joint"]]
        end = joints[-1] if joints else MAX_WORDS
    while end > 1 and _dangles(words, end - 1):
        end -= 1
    return end


def _starts_an_aside(words: Sequence[Word], at: int) -> bool:
    lists, key = lexicon().words, words[at].key
    ahead = [word.key for word in words[at : at + 4]]
    if any("_".join(ahead[:length]) in lists["aside"] for length in range(1, 5)) and (key != "if" or at > 3):
        return at > 1
    if any(word.key in _QUESTION_WORDS for word in words[1 : min(at + 1, 4)]) or words[0].key in (
        "ensure",
        "confirm",
        "notify",
    ):
        return False  # inside "check whether the export works"
    if key in ("and", "or"):  # a second action is kept only while the title is short
        return (
            at > 2
            and len(words) > MAX_WORDS - 2
            and len(ahead) > 1
            and (is_verb_form(ahead[1]) or ahead[1] in lists["stop"])
        )
    follows_noun = words[at - 1].kind in _NOMINAL and len(ahead) > 1
    return key in _STARTS_A_CLAUSE or (follows_noun and key in ("that", "who", "where", "you"))


def _dangles(words: Sequence[Word], at: int) -> bool:
    word, lists = words[at], lexicon().words
    if (
        word.key in lists["pronoun"]
        or word.key in lists["particle"]
        or (at == 1 and word.kind is WordClass.PREPOSITION)
    ):
        return False
    if word.kind is WordClass.VERB and at > 2:  # "to notify", "of creating": its object was cut off
        return words[at - 1].key in ("to", "of", "and")
    is_function = word.kind in (WordClass.DETERMINER, WordClass.PREPOSITION, WordClass.PUNCTUATION)
    return is_function or word.key in lists["adverb"] or word.key in (*_QUESTION_WORDS, "and", "or", "more", "you")
