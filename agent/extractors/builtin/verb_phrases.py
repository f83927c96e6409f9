"""Cuts the words of a mention down to the verb phrase that a title starts with."""

import re
from collections.abc import Callable, Sequence

from agent.extractors.builtin import chinese_titles
from agent.extractors.builtin.english_titles import QUESTION_WORDS
from agent.language.lexicon import lexicon
from agent.language.regexes import one_of
from agent.language.script import has_han
from agent.language.word_classes import Word, WordClass, is_verb_form, words_of, words_of_action
from domain.frames import Intent, WorkMention

MAX_WORDS = 11
MAX_ACTION = 400  # characters that are read, several times what a title can hold
_STARTS_A_CLAUSE = frozenset({
    "i", "we", "they", "he", "she", "is", "are", "was", "were", "will", "would", "should", "could", "can", "has",
    "does", "if",
})  # fmt: skip
_NOMINAL = (WordClass.NOUN, WordClass.REFERENCE, WordClass.NUMBER)


def _from_verb(found: re.Match[str]) -> str:
    """The rest of the action, if it opens with a verb: "start migrating the lists" is "migrate the lists"."""
    first, _, rest = found["rest"].partition(" ")
    first = first.partition("/")[0]
    verb = lexicon().base_forms.get(first, first) if first.endswith("ing") else first
    takes_an_object = first.endswith("ing") or any(
        word.kind is not WordClass.NOUN for word in words_of(f"to {verb} {rest}")[2:3]
    )
    is_verb = verb in lexicon().words["verb"] or f"{verb}_{rest.partition(' ')[0]}" in lexicon().words["prepositional"]
    return (
        f"{verb} {rest}".strip()
        if is_verb and (takes_an_object or found[0].count(" to ") > found["rest"].count(" to "))
        else found[0]
    )


def _noun_to_verb(found: re.Match[str]) -> str:
    """ "Give it a quick test" is "test it", and "do some testing of the import" is "test the import"."""
    noun, thing = found["noun"], found.groupdict().get("thing") or ""
    verb = _VERB_OF_NOUN.get(noun) or lexicon().base_forms.get(noun, noun.removesuffix("s"))
    return (
        f"{verb} {thing.removesuffix(' all')}".strip() if verb in lexicon().words["verb"] or " " in verb else found[0]
    )


def _done_to(found: re.Match[str]) -> str:
    """ "Get it resolved" is "resolve it"."""
    is_past = found["verb"] in lexicon().words["past"]
    return f"{lexicon().base_forms[found['verb']]} {found['thing']}" if is_past else found[0]


def _as_definite(found: re.Match[str]) -> str:
    """ "That page" is "the page", but not the "that" of "send that over" or of "anything that happens"."""
    before_noun = words_of(f"the {found['next']}")[1].kind in (WordClass.NOUN, WordClass.ADJECTIVE)
    previous = words_of_action(found.string[: found.start()])[1:][-1:]
    is_relative = found[0].startswith("that") and any(
        word.kind is WordClass.NOUN or word.key.endswith("thing") for word in previous
    )
    is_owned = found[0].startswith(("my", "your", "his"))
    return f"the {found['next']}" if (before_noun and not is_relative) or is_owned else found[0]


_VERB_OF_NOUN = {
    **dict.fromkeys(("try", "whirl", "spin", "run", "go", "shot"), "try out"),
    **dict.fromkeys(("investigation", "digging"), "investigate"),
    "look": "look at",
    "once-over": "check",
}
_PEOPLE = r"you all|you guys|you|me|us|him|her(?= (?:an?|the|some|to|for|about|on|and|with)\b|$)"
_DEEDS = "test|review|rebase|check|merge|read|proofread|rewrite|update|clean|tidy"
_REWRITES: tuple[tuple[str, str | Callable[[re.Match[str]], str]], ...] = (
    (" & ", " and "),
    (r" \w+'d\b.*", ""),
    # Ways of getting round to the work are not the work.
    (
        r"^(?:(?:more )?\w+ly|always|do|go|help(?: to)?|try(?: to| and)?|attempt to)(?: also)? (?P<rest>\w.*)",
        _from_verb,
    ),
    (
        r"^(?:plan|take care|sign on|sign up|pitch in|volunteer|offer|remember|aim|manage|get us) to (?P<rest>.*)",
        _from_verb,
    ),
    (r"^(?:\w+ ){1,4}(?:time|moment|effort|day|hour|ready) to (?P<rest>.*)", _from_verb),
    (r"^(?:take (?:the lead|a \w+)|have a go|spend (?:\w+ ){0,2}time)(?: in| on| at| to)? (?P<rest>.*)", _from_verb),
    (r"^(?:take (?:up |on )?the (?:task|job) of|start|begin|keep|continue|work)(?: on| to)? (?P<rest>.*)", _from_verb),
    (r"^(?:(?:find|make) (?:some )?time for|get (?:onto|on to|round to|around to)|focus on)\b", "work on"),
    # Idioms, and deeds that are worded as nouns.
    (
        r"^(?:take|have|get|continue) (?:an?|another|my) (?:\w+ )?look\b(?: closer| more closely)?(?: at| to)?",
        "look at",
    ),
    (r"^kick the t[iy]res (?:of|on)\b", "try out"),
    (r"^(?:fire|shoot) (?:out|off|over)\b|^(?:drop|shoot)(?= (?:\w+ )?an? (?:note|line|e?mail|message))", "send"),
    (r"^(draft|load|link)( it| this| that| them)? up\b", r"\1\2"),
    (r"^setup\b", "set up"),
    (
        rf"^give (?P<thing>(?:\S+ ){{0,3}}?\S+) an? (?:\w+ ){{0,2}}?(?P<noun>{_DEEDS}|{'|'.join(_VERB_OF_NOUN)})\b",
        _noun_to_verb,
    ),
    (
        rf"^(?:do|make|get) (?:an?|some|the|more) (?:(?:\w+ ){{0,2}}?)(?P<noun>(?:{_DEEDS})s?|\w+ing|investigation|try)"
        r"(?: up)?(?: (?:of|on|at|over|to(?= the)|into|through)\b|(?= for | and | to |$))",
        _noun_to_verb,
    ),
    (r"^get (?P<thing>it|this|that|them|those|both) (?P<verb>\w+ed)\b", _done_to),
    (r"^(?:claim(?= [A-Z#\d])|own|(?:take|grab|cover|do)(?= [A-Z#\d])|take(?= the(?: [\w-]+){1,3}$))", "handle"),
    (r"^go (?=ask|tell|get|see|check|find)", ""),
    # A title is read by people who do not know who "you", "I" and "he" were.
    (rf"^(?!help|add|copy|tell)(\w+) (?:{_PEOPLE}) (?!to |and |if |as |an? $)", r"\1 "),
    (rf" (?:to|for|with|from|and) (?:{_PEOPLE})\b(?! to)| with them\b", ""),
    (r"\b(about|of|on|for|with) her (?=\w)", r"\1 the "),
    (r"\b(?:my|your) (?=thoughts|ideas|notes|concerns|comments|findings)", ""),
    (r"\b(?:(?:my|your|his)(?: own)?|such(?: an?)?|that|this|those|these) (?P<next>[\w\"]+)", _as_definite),
    (r"^([\w-]+) of ", r"\1 "),
)


def verb_phrase(mention: WorkMention) -> str:
    """Empty when the mention only says "I'll take it". An item of a list stays as it was written."""
    if mention.form == "list" or not mention.action:
        return mention.action
    action = mention.action[:MAX_ACTION]
    if has_han(action):
        return chinese_titles.tidied(action)
    if "verb:none" in mention.marks or (mention.form in ("mine", "yours", "passive") and "verb:light" in mention.marks):
        wanted = "get" if mention.intent is Intent.NEED else "provide" if mention.form in ("get", "want") else "handle"
        action = f"{'find' if 'volunteer' in action else wanted} {action}"
    for pattern, replacement in _REWRITES:
        action = re.sub(pattern, replacement, action)
    words = words_of_action(action)
    return _without_padding(action[: words[_phrase_end(words) - 1].end]) if words else ""


def _without_padding(action: str) -> str:
    padding = one_of(lexicon().words["padding"]).replace("_", " ")
    return re.sub(rf" {padding}(?= |$)", "", action)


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
    has_question = any(word.key in QUESTION_WORDS for word in words[1 : min(at + 1, 4)])
    if has_question or words[0].key in ("ensure", "confirm", "notify"):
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
    if word.key == "that" and at > 2:
        return words[at - 1].kind is not WordClass.PREPOSITION or words[at - 1].key == "after"
    if (
        word.key in lists["pronoun"]
        or word.key in lists["particle"]
        or (at == 1 and word.kind is WordClass.PREPOSITION)
    ):
        return False
    if word.kind is WordClass.VERB and at > 2:  # "to notify", "of creating": its object was cut off
        return words[at - 1].key in ("to", "of", "and")
    is_function = word.kind in (WordClass.DETERMINER, WordClass.PREPOSITION, WordClass.PUNCTUATION)
    return is_function or word.key in lists["adverb"] or word.key in (*QUESTION_WORDS, "and", "or", "more", "you")
