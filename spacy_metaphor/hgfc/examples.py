"""Sentences of a corpus that show each mapping."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence

from spacy.tokens import Doc

from ..pairs.finding import OBJECT, SUBJECT, Pair, find_pairs
from .lexicon import Lexicon
from .tables import Example

_EXAMPLES_OF_A_MAPPING = 3
_SHORTEST, _LONGEST = 30, 150
# A parser errs less between words that stand close.
_FARTHEST = 3
_FORMULA_SIGNS = ("=", "+", "-", "@")

# How well it shows the mapping, the verb's lemma, and the example.
Candidate = tuple[float, str, Example]


def find_candidates(
    docs: Iterable[Doc], lexicons: Sequence[Lexicon], decision_points: Sequence[float]
) -> list[list[Candidate]]:
    """For each lexicon, the best sentences in which it flags a verb that a mapping lists."""
    pairs = [
        pair
        for doc in docs
        for pair in find_pairs(doc, lexicons[0].lang)
        if pair.is_verb_noun
        and pair.relation in (SUBJECT, OBJECT)
        and abs(pair.word_index - pair.noun_index) <= _FARTHEST
    ]
    return [
        best_candidates(_candidates(pairs, lexicon, at))
        for lexicon, at in zip(lexicons, decision_points, strict=True)
    ]


def best_candidates(candidates: Iterable[Candidate]) -> list[Candidate]:
    """A few for each mapping, each with another verb."""
    kept: dict[tuple[str, str], dict[str, Candidate]] = defaultdict(dict)
    for candidate in sorted(candidates, reverse=True):
        _, verb, example = candidate
        own = kept[example.source, example.target]
        if len(own) < _EXAMPLES_OF_A_MAPPING:
            own.setdefault(verb, candidate)
    return [candidate for _, own in sorted(kept.items()) for candidate in own.values()]


def _candidates(pairs: Iterable[Pair], lexicon: Lexicon, at: float) -> Iterator[Candidate]:
    ranks = {
        (mapping.source, mapping.target, verb): rank
        for mapping in lexicon.mappings
        for rank, verb in enumerate(mapping.verbs)
    }
    for pair in pairs:
        found = lexicon.judge(pair.word, pair.noun, pair.relation)
        rank = ranks.get((found.source, found.target, pair.word)) if found else None
        if found is None or rank is None or found.measure < at or pair.noun not in lexicon.nouns:
            continue
        verb = pair.doc[pair.word_index]
        before = pair.doc[verb.sent.start : verb.i].text_with_ws
        after = verb.whitespace_ + pair.doc[verb.i + 1 : verb.sent.end].text
        if _reads_well(before, verb.text, after):
            centrality = 1 / (2 + lexicon.targets[found.target].index(pair.noun) / 10)
            merit = centrality + (pair.relation == OBJECT) / 4 - rank / 10
            yield merit, pair.word, Example(found.source, found.target, before, verb.text, after)


def _reads_well(*parts: str) -> bool:
    """A whole, short sentence, no part of which a spreadsheet would take for a formula."""
    text = "".join(parts)
    is_whole = text[:1].isupper() and text.endswith((".", "!", "?")) and text.isprintable()
    is_formula = any(part.lstrip().startswith(_FORMULA_SIGNS) for part in parts)
    return is_whole and not is_formula and _SHORTEST <= len(text) <= _LONGEST
