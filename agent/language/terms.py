"""The words that tell one piece of work from another, in a form that survives rewording."""

import re
from collections import defaultdict
from functools import cache, lru_cache

from agent.language.lexicon import lexicon
from agent.language.tokens import LETTER_RUN, folded, is_han

_NOT_WORDS = re.compile(r"https?://[^/\s]*|\b\w+n't\b|'\w{1,2}\b")
_ENDINGS = ("ations", "ation", "ments", "ment", "ings", "ing", "ies", "ied", "ers", "er", "ed", "es", "s", "e", "y")


@lru_cache(maxsize=4096)  # the same titles and clauses are asked about again and again
def terms_of(text: str) -> frozenset[str]:
    """English stems, and Chinese pairs of characters, which need no dictionary of the team's trade."""
    terms: list[str] = []
    for run in LETTER_RUN.findall(_NOT_WORDS.sub(" ", folded(text))):
        if is_han(run):
            for piece in _chinese_stop_words().split(run):
                terms += [piece[at : at + 2] for at in range(len(piece) - 1)]
        elif term := _stem(run):
            terms.append(term)
    return frozenset(terms)


def approx_word_count(terms: frozenset[str]) -> float:
    """About how many words these terms come to. Pairs of characters overlap, so each counts for less."""
    return (3 * len(terms) + 2 * sum(map(str.isascii, terms))) / 5


@lru_cache(maxsize=4096)
def related_groups(terms: frozenset[str]) -> frozenset[int]:
    """The groups of related words that these terms belong to: "tickets" and "flights" share one."""
    groups = _groups_by_term()
    return frozenset(group for term in terms for group in groups.get(term, ()))


@lru_cache(maxsize=4096)
def characters_of(terms: frozenset[str]) -> frozenset[str]:
    """Chinese rewording often keeps one character of a word: 订舱 comes back as 舱位."""
    return frozenset("".join(filter(is_han, terms)))


@cache
def verb_terms() -> frozenset[str]:
    return frozenset(verb if is_han(verb) else _stem(verb) for verb in lexicon().words["verb"])


@cache
def vague_terms() -> frozenset[str]:
    """Nouns that only point at work named elsewhere: "a fix", "that job"."""
    return terms_of(" ".join(lexicon().words["vague"]))


@lru_cache(maxsize=50_000)
def _stem(word: str) -> str:
    words = lexicon()
    base = words.base_forms.get(word, word)
    if (
        (len(word) < 2 and not word.isdigit())
        or word in words.spellings
        or not words.words["stop"].isdisjoint((word, base))
    ):
        return ""
    ending = next((end for end in _ENDINGS if base.endswith(end) and len(base) - len(end) >= 3), "")
    return base if base.endswith("ss") else base.removesuffix(ending)


@cache
def _chinese_stop_words() -> re.Pattern[str]:
    """Splits at stop words, though not inside a verb or a solid word that happens to hold one."""
    words = lexicon().words
    stops = sorted(filter(is_han, words["stop"]), key=lambda word: (-len(word), word))
    kept = [word for word in words["verb"] | words["solid"] if len(word) == 2 and word not in words["stop"]]
    options = []
    for stop in stops:
        after = "".join(word[0] for word in kept if word[1] == stop)
        before = "".join(word[1] for word in kept if word[0] == stop)
        options.append(stop + (f"(?<![{after}].)" if after else "") + (f"(?![{before}])" if before else ""))
    return re.compile("|".join(options))


@cache
def _groups_by_term() -> dict[str, list[int]]:
    groups = defaultdict(list)
    for number, members in enumerate(lexicon().related):
        for term in terms_of(" ".join(members)):
            groups[term].append(number)
    return dict(groups)
