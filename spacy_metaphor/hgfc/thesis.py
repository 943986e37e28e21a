"""The recipes of Kittask (2021), section 5.1: from a noun similarity to mappings."""

from collections.abc import Callable, Sequence

import numpy as np
from tqdm import tqdm

from ..languages import profile
from ..pairs.finding import SUBJECT
from .clusters import Clusters, Level
from .lexicon import Lexicon, Mapping, Noun, Source
from .preferences import noun_classes, preferred_classes, selectional_association
from .similarity import encode_nouns, jensen_shannon, matrix_norm_similarity, neighbour_graph
from .space import Domains
from .usage import Usage, highest

Encode = Callable[[Sequence[Sequence[str]]], np.ndarray]

_NEIGHBOURS = 20
_TARGETS = 5
_SALIENT_VERBS = 50


def bert_distances(usage: Usage, encode: Encode, most_phrases: int) -> np.ndarray:
    """From each noun's phrases with its commonest verbs."""
    language = profile(usage.lang)
    phrases = []
    for row, noun in enumerate(usage.nouns):
        counts = usage.pairs[[row]].toarray()[0]
        as_subject = usage.by_relation[SUBJECT][[row]].toarray()[0]
        own = []
        for column in highest(counts, most_phrases):
            verb = usage.verbs[column]
            is_noun_first = 2 * as_subject[column] > counts[column] or language.ends_in_verb(verb)
            own.append((f"{noun} {verb}" if is_noun_first else f"{verb} {noun}").split())
        phrases.append(own)
    with tqdm(total=len(phrases), desc="Encoding", unit="noun", leave=False, disable=None) as bar:
        vectors = encode_nouns(phrases, encode, bar.update)
    return 1 - matrix_norm_similarity(vectors)


def thesis_lexicon(
    usage: Usage, domains: Domains, level: Level, seed: int, distances: np.ndarray | None = None
) -> Lexicon:
    """A verb with a noun is a metaphor just if a mapping lists both, so all biases are 0.

    Nouns are clustered by their Jensen-Shannon divergences, unless other distances are given.
    """
    by_verbs = neighbour_graph(jensen_shannon(usage.pairs), _NEIGHBOURS)
    graph = by_verbs if distances is None else neighbour_graph(distances, _NEIGHBOURS)
    clusters = Clusters.of(graph, usage, level, seed)
    pairs = usage.pairs
    by_cluster = (clusters.indicator(len(graph)) @ pairs).toarray()
    classes = noun_classes(by_verbs, seed)
    is_preferred = preferred_classes(selectional_association(pairs, classes))
    sources, mappings = {}, []
    for name, nouns in domains.items():
        rows = usage.rows(nouns)
        with_source = pairs[rows].sum(axis=0)
        fits_source = is_preferred[classes[rows]].any(axis=0)
        # Converged memberships are mostly zero, so the neighbours' count too.
        chances = (clusters.memberships[rows] + graph[rows] @ clusters.memberships).sum(axis=0)
        chances[clusters.holding(rows)] = 0
        vocabulary = set()
        for target in highest(chances, _TARGETS):
            salient = highest(with_source * by_cluster[target], _SALIENT_VERBS)  # Equation 10.
            kept = salient[fits_source[salient]].tolist()
            if kept:
                strength = round(0.5 + 0.5 * float(chances[target] / chances.max()), 2)
                verbs = tuple(usage.verbs[verb] for verb in kept)
                mappings.append(Mapping(name, clusters.names[target], strength, verbs))
                vocabulary.update(kept)
        ranked = sorted(vocabulary, key=lambda verb: (-with_source[verb], verb))
        shares = (with_source[ranked] / with_source.max()).round(2).tolist()
        weights = {usage.verbs[verb]: share for verb, share in zip(ranked, shares, strict=True)}
        sources[name] = Source(nouns, weights)
    entries = {usage.nouns[row]: Noun(name) for name, rows in clusters.by_name() for row in rows}
    return Lexicon(usage.lang, sources, entries, mappings)
