"""The default recipe's verbs: which belong to each source, and how readily each turns figurative.

The constants were set on VUA's training documents.
"""

import numpy as np
from scipy import sparse
from scipy.special import logit
from sklearn.preprocessing import normalize

from ..languages import profile
from ..pairs.finding import INDIRECT, OBJECT, SUBJECT
from .space import Domains, NounSpace
from .usage import Usage, highest, positive_pmi

Traits = dict[str, np.ndarray]

LEAST_WEIGHT = 0.05
_TYPICAL = 0.32
_LEANING = 0.28
_ALWAYS_KEPT = 3
_UNCOMMON_KEPT = 8
# For each trait: its weight in a verb's being basic enough to list, and its weight in the bias.
_TRAIT_WEIGHTS = {
    "physical": (1.4, 0.2),  # Its nouns are things.
    "spatial": (-0.3, 0.38),  # It puts or moves things among things.
    "phrasal": (0.9, 0.33),  # It takes particles, as verbs of moving and handling do.
    "broad": (1.3, 0.58),  # Its nouns are unlike one another.
    "frequent": (0.6, -0.35),
    "transitive": (0.5, 0.28),
    "extended": (0.6, 0.72),  # Some of its typical nouns are wholly abstract.
    "by_people": (0.0, -0.28),
    "to_people": (0.0, 0.26),
}
_USUAL_BIAS = -1.62
_LIVELY_BIAS = -1.8
# Shares of the corpus's verb tokens.
_BASIC_SHARE = 0.25
_COMMONEST_SHARE = 0.5
_COMMON_SHARE = 0.8
_ALIKE = 0.5
_LIKE_NOUNS = 15
_LIKE_NOUNS_WEIGHT = 0.15
_RELATION_WEIGHTS = {SUBJECT: 0.8, OBJECT: 1.0, INDIRECT: 0.5}
_AT_LARGE_WEIGHT = 8
# How many pairs of an average verb are added to each verb's, so that rare ones are not extreme.
_PRIOR_PAIRS = 3


def source_centres(usage: Usage, space: NounSpace, domains: Domains) -> np.ndarray:
    return normalize([space.vectors[usage.rows(nouns)].mean(axis=0) for nouns in domains.values()])


def source_weights(usage: Usage, space: NounSpace, domains: Domains) -> np.ndarray:
    """Sources by verbs, from 0 to 1: how much more the verb goes with the source than elsewhere.

    Association is a mean over the source's nouns and their likes, not over their pairs, so that
    one noun's idioms do not speak for a domain.
    """
    likeness = source_centres(usage, space, domains) @ space.vectors.T
    likeness *= (likeness == likeness.max(axis=0)) & (space.abstract < 0.5)
    shares = np.zeros_like(likeness)
    for place, nouns in enumerate(domains.values()):
        shares[place, highest(likeness[place], _LIKE_NOUNS, above=_ALIKE)] = _LIKE_NOUNS_WEIGHT
        shares[place, usage.rows(nouns)] = 1
    frequencies = usage.pairs.sum(axis=1)
    # The last row stands for the language at large.
    shares = np.vstack([shares * frequencies / (frequencies + 50), np.sqrt(frequencies)])
    association = np.sum(
        [
            _RELATION_WEIGHTS[relation] * normalize(shares, "l1") @ attested_pmi(table)
            for relation, table in usage.by_relation.items()
        ],
        axis=0,
    )
    own, at_large = association[:-1], association[-1]
    return own / (own + _AT_LARGE_WEIGHT * at_large + 1) * own / (own.max(axis=0) + 0.01)


def attested_pmi(table: sparse.csr_array) -> sparse.csr_array:
    """Positive PMI, discounted where a pair was seen only once or twice."""
    trust = table.copy()
    trust.data = trust.data / (trust.data + 2)
    return positive_pmi(table) * trust


def verb_traits(usage: Usage, space: NounSpace) -> Traits:
    """What its nouns say of each verb, in standard deviations among the corpus's verb tokens."""
    # Square roots keep a few set phrases from outweighing all the other nouns.
    company = usage.pairs.sqrt()
    centres = company.T @ space.vectors / (company.sum(axis=0)[:, None] + _PRIOR_PAIRS)
    tokens, nouns_as = usage.pairs.sum(axis=0), usage.by_relation
    traits = {
        "physical": _share(space.thing**4, company),
        "spatial": _share(space.thing**4, _typical(nouns_as[INDIRECT])),
        "phrasal": _particle_share(usage),
        "broad": -np.linalg.norm(centres, axis=1),
        "frequent": np.log1p(tokens),
        "transitive": (nouns_as[OBJECT].sum(axis=0) + 1) / (tokens + _PRIOR_PAIRS),
        "extended": _share(space.abstract**4, _typical(usage.pairs)),
        "by_people": _share(space.person, nouns_as[SUBJECT].sqrt()),
        "to_people": _share(space.person, nouns_as[OBJECT].sqrt()),
    }
    return {name: _standard(values, tokens) for name, values in traits.items()}


def verb_biases(traits: Traits) -> np.ndarray:
    # A verb never seen with an abstract noun is no less figurative when it does take one.
    bounded = {**traits, "extended": traits["extended"].clip(-1.3)}
    return _USUAL_BIAS + np.sum(
        [weight * bounded[name] for name, (_, weight) in _TRAIT_WEIGHTS.items()], axis=0
    )


def literal_centres(usage: Usage, space: NounSpace) -> np.ndarray:
    """The mean vector of each verb's concrete nouns."""
    concrete = space.vectors * (1 - space.abstract[:, None]) ** 4
    return normalize(_typical(usage.pairs).T @ concrete)


def known_verbs(usage: Usage, traits: Traits, weights: np.ndarray) -> np.ndarray:
    """Whether a verb has a concrete meaning to lend: it is basic, or typical of a source."""
    tokens, best = usage.pairs.sum(axis=0), weights.max(axis=0)
    basic = 0.7 * _standard(np.log(best + 0.05), tokens)
    for name, (weight, _) in _TRAIT_WEIGHTS.items():
        basic += weight * traits[name]
    order = np.argsort(-basic, kind="stable")
    is_known = np.zeros(len(order), dtype=bool)
    is_known[order[np.cumsum(tokens[order]) <= _BASIC_SHARE * tokens.sum()]] = True
    # Common verbs that are not basic, such as "cause", lean to a source without belonging to it.
    rarity = np.cumsum(tokens) / tokens.sum()
    is_uncommon = rarity > _COMMON_SHARE
    is_known |= is_uncommon & (best + 0.1 * traits["physical"] > _TYPICAL)
    # One that is often figurative, such as "attack", need not be as rare or as physical.
    is_lively = (traits["physical"] > -0.7) & (verb_biases(traits) > _LIVELY_BIAS)
    is_known |= is_lively & (rarity > _COMMONEST_SHARE) & (best > _LEANING + 0.08 * ~is_uncommon)
    for own in weights:
        is_known[highest(own, _ALWAYS_KEPT)] = True
        is_known[highest(own * is_uncommon, _UNCOMMON_KEPT, above=_TYPICAL / 2)] = True
    return is_known & (best >= LEAST_WEIGHT)


def _typical(table: sparse.csr_array) -> sparse.csr_array:
    return positive_pmi(table) * table.sqrt()


def _standard(values: np.ndarray, weights: np.ndarray) -> np.ndarray:
    centred = values - np.average(values, weights=weights)
    return centred / max(np.sqrt(np.average(centred**2, weights=weights)), 1e-6)


def _share(of_nouns: np.ndarray, company: sparse.csr_array) -> np.ndarray:
    """The log-odds of the mean over each verb's nouns."""
    totals = of_nouns @ company + _PRIOR_PAIRS * of_nouns.mean()
    return logit(totals / (company.sum(axis=0) + _PRIOR_PAIRS))


def _particle_share(usage: Usage) -> np.ndarray:
    """On a log scale, and the same for a verb and for its particle verbs."""
    language = profile(usage.lang)
    is_phrasal = np.array([" " in verb for verb in usage.verbs])
    stems = [
        next((word for word in language.stand_ins(verb) if " " not in word), verb)
        for verb in usage.verbs
    ]
    families = np.unique(stems, return_inverse=True)[1]
    tokens = usage.pairs.sum(axis=0)
    phrasal, plain = (np.bincount(families, tokens * kind) for kind in (is_phrasal, ~is_phrasal))
    return np.log((phrasal + 1) / (plain + 30))[families]
