"""The default recipe: sources with learned vocabularies, mapped to abstract clusters only."""

import numpy as np
from scipy.special import expit
from sklearn.preprocessing import normalize

from ..pairs.finding import OBJECT, SUBJECT
from .clusters import GRAPH_NOUNS, Clusters, Level
from .lexicon import NOUN_WEIGHTS, Lexicon, Mapping, Noun, Source, Verb
from .similarity import neighbour_graph
from .space import Domains, NounSpace
from .usage import Usage, highest
from .vocabulary import (
    LEAST_WEIGHT,
    known_verbs,
    literal_centres,
    source_centres,
    source_weights,
    verb_biases,
    verb_traits,
)

_NEIGHBOURS = 10
_TARGETS = 8
_SHARE_OF_STRONGEST = 0.38
_SALIENT_VERBS = 12
# The likeness to a verb's concrete nouns, or to a source's, at which a cluster is literal.
_LITERAL_LIKENESS = 0.5
_OWN_LIKENESS = 0.56
# A verb belongs to each source in which it has this share of its highest weight.
_SHARE_OF_BEST = 0.4
_SHARE_OF_MOST_SALIENT = 0.15
_ABSTRACT = 0.7
_STRONGEST = 0.3
_DOUBT = 2
_LEAST_EVIDENCE = 0.4


def noun_clusters(usage: Usage, space: NounSpace, level: Level, seed: int) -> Clusters:
    common = space.vectors[:GRAPH_NOUNS]
    graph = neighbour_graph(1 - common @ common.T, _NEIGHBOURS)
    return Clusters.of(graph, usage, level, seed).with_rare_nouns(space.vectors)


def default_lexicon(
    usage: Usage, space: NounSpace, clusters: Clusters, domains: Domains
) -> Lexicon:
    """The corpus must have the domains' nouns."""
    traits = verb_traits(usage, space)
    weights = source_weights(usage, space, domains)
    is_known = known_verbs(usage, traits, weights)
    weights *= is_known & (weights >= np.maximum(_SHARE_OF_BEST * weights.max(0), LEAST_WEIGHT))

    members = normalize(clusters.indicator(len(usage.nouns)) * usage.pairs.sum(axis=1) ** 0.5, "l1")
    centres = normalize(members @ space.vectors)
    is_abstract = members @ space.abstract > _ABSTRACT
    # Which clusters are literal: with each source, and then with each verb.
    is_own = source_centres(usage, space, domains) @ centres.T > _OWN_LIKENESS
    for place, nouns in enumerate(domains.values()):
        is_own[place, clusters.holding(usage.rows(nouns[:1]))] = True
    is_literal = literal_centres(usage, space) @ centres.T > _LITERAL_LIKENESS
    is_literal &= ~is_abstract
    is_literal |= is_own[weights.argmax(axis=0)]

    biases = verb_biases(traits)
    # "Boil" stands with "method" and "amount" too, but is seldom figurative with anything.
    readiness = expit(2 * (biases + NOUN_WEIGHTS[OBJECT][1]))
    association = _association(usage, space, clusters) * ~is_literal.T * readiness
    # A cluster that is little more than one noun has idioms, not mappings.
    association *= (1 - members.power(2).sum(axis=1))[:, None] ** 3
    return Lexicon(
        usage.lang,
        _sources(usage, domains, weights),
        {
            usage.nouns[row]: Noun(name, round(float(space.abstract[row]), 2))
            for name, rows in clusters.by_name()
            for row in rows
        },
        _mappings(usage, clusters, list(domains), weights, association, is_abstract & ~is_own),
        _verbs(usage, clusters, is_known, biases, is_literal),
    )


def _sources(usage: Usage, domains: Domains, weights: np.ndarray) -> dict[str, Source]:
    sources = {}
    for (name, nouns), own in zip(domains.items(), weights, strict=True):
        verbs = {usage.verbs[verb]: round(float(own[verb]), 2) for verb in highest(own, len(own))}
        sources[name] = Source(nouns, verbs)
    return sources


def _verbs(
    usage: Usage,
    clusters: Clusters,
    is_known: np.ndarray,
    biases: np.ndarray,
    is_literal: np.ndarray,
) -> dict[str, Verb]:
    verbs = {}
    for verb in np.flatnonzero(is_known):
        names = sorted(clusters.names[cluster] for cluster in np.flatnonzero(is_literal[verb]))
        verbs[usage.verbs[verb]] = Verb(round(float(biases[verb]), 2), tuple(names))
    return dict(sorted(verbs.items()))


def _association(usage: Usage, space: NounSpace, clusters: Clusters) -> np.ndarray:
    """Clusters by verbs: how much more the cluster's abstract nouns take the verb than others'."""
    # Indirect nouns are mostly times and manners, which go with any verb.
    # Many nouns that take a verb once say more than one noun that takes it often.
    direct = usage.by_relation[OBJECT].power(0.25) + usage.by_relation[SUBJECT].power(0.25) / 2
    found = (clusters.indicator(len(usage.nouns)) * space.abstract**4 @ direct).toarray()
    expected = np.outer(found.sum(axis=1), found.sum(axis=0)) / found.sum()
    return np.log((found + _DOUBT) / (expected + _DOUBT)).clip(0) * (found >= _LEAST_EVIDENCE)


def _mappings(
    usage: Usage,
    clusters: Clusters,
    sources: list[str],
    weights: np.ndarray,
    association: np.ndarray,
    may_map: np.ndarray,
) -> list[Mapping]:
    """The arrays are sources by verbs, clusters by verbs, and sources by clusters."""
    totals = np.zeros(may_map.shape)
    salient = {}
    for source, target in np.argwhere(may_map).tolist():
        own = np.flatnonzero(weights[source])
        salience = association[target, own] * weights[source, own] ** 2.5
        kept = highest(salience, _SALIENT_VERBS, _SHARE_OF_MOST_SALIENT * salience.max(initial=0))
        # A mapping that rests on one verb is an idiom at best, and several fair verbs beat it.
        if len(kept) > 1:
            totals[source, target] = (salience[kept] ** 0.75).sum()
            salient[source, target] = tuple(usage.verbs[verb] for verb in own[kept])
    # Clusters of vague nouns, such as "amount" and "case", take every source's verbs.
    totals /= (totals.mean(axis=0) + 0.1) ** 0.4
    strengths = (_STRONGEST * np.tanh(1.5 * totals)).round(2).tolist()
    return [
        Mapping(name, clusters.names[target], strengths[source][target], salient[source, target])
        for source, name in enumerate(sources)
        for target in highest(totals[source], _TARGETS, _SHARE_OF_STRONGEST * totals[source].max())
    ]
