"""HGFC's speed against plain SciPy and NumPy, in CPU seconds on one thread.

python benchmarks/hgfc.py work/hgfc/en/counts.npz text.txt    # counts from `hgfc count`

The two slow baselines are timed on a part of their work and scaled up. --full runs them whole.
"""

import argparse
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np
import spacy
from scipy import sparse
from scipy.spatial.distance import pdist, squareform
from scipy.special import kl_div
from threadpoolctl import threadpool_limits

from spacy_metaphor.hgfc.building import Recipe
from spacy_metaphor.hgfc.clusters import FIRST_CLUSTERS, GRAPH_NOUNS
from spacy_metaphor.hgfc.counts import Counts
from spacy_metaphor.hgfc.domain_lists import read_domains, shipped_list
from spacy_metaphor.hgfc.factorization import MOST_ITERATIONS, factorize
from spacy_metaphor.hgfc.similarity import jensen_shannon, neighbour_graph
from spacy_metaphor.hgfc.usage import Usage
from spacy_metaphor.storage.files import open_text

CHARACTERS = 200_000
ROUNDS = 3


def timed(function: Callable[..., Any], *args: Any) -> tuple[Any, float]:
    start = time.process_time()
    return function(*args), time.process_time() - start


def time_similarity(counts: Counts, full: bool) -> np.ndarray:
    pairs = Usage.of(counts).pairs[:GRAPH_NOUNS]
    ours, seconds = timed(jensen_shannon, pairs)
    step = 1 if full else 4
    theirs, baseline = timed(pdist, pairs[::step].toarray(), "jensenshannon")
    baseline *= len(ours) * (len(ours) - 1) / 2 / len(theirs)
    error = np.abs(squareform(theirs) ** 2 - ours[::step, ::step]).max()
    print(
        f"Jensen-Shannon, {pairs.shape[0]} nouns by {pairs.shape[1]} verbs: {seconds:.1f} s, pdist "
        f"{baseline:.0f} s, {baseline / seconds:.0f} times; values differ by {error:.0e} at most"
    )
    return ours


def direct_updates(weights: np.ndarray, edges: np.ndarray, iterations: int) -> np.ndarray:
    """Equations 4 and 5 in float64, sharing one HΛHᵀ between them."""
    for _ in range(iterations):
        shares = edges / edges.sum(axis=0)
        # Without a floor the weights sink into denormal numbers, which would slow this unfairly.
        edges = np.maximum(edges * (weights / (edges @ shares.T) @ shares), 1e-100)
    return edges


def same_updates_sooner(weights: np.ndarray, edges: np.ndarray, iterations: int) -> np.ndarray:
    """What `direct_updates` gives, but for rounding."""
    ratios, places = sparse.csr_array(weights, dtype=np.float32), np.flatnonzero(weights)
    edges, cells = edges.astype(np.float32), weights.ravel()[places]
    for _ in range(iterations):
        roots = np.sqrt(edges.sum(axis=0))
        halves = edges / roots
        ratios.data[:] = cells / (halves @ halves.T).ravel()[places]
        edges = np.maximum(halves * (ratios @ halves), 1e-18)
    return edges.astype(np.float64)


def time_factorization(divergences: np.ndarray, full: bool) -> None:
    weights = neighbour_graph(divergences, 20)
    weights /= weights.sum()
    ours, seconds = timed(factorize, weights, FIRST_CLUSTERS)
    start = np.random.default_rng(0).random(ours.edges.shape)
    iterations = MOST_ITERATIONS if full else 20
    theirs, baseline = timed(direct_updates, weights, start, iterations)
    baseline *= MOST_ITERATIONS / iterations
    theirs = same_updates_sooner(weights, theirs, MOST_ITERATIONS - iterations)
    cost, their_cost = (kl_div(weights, b / b.sum(0) @ b.T).sum() for b in (ours.edges, theirs))
    print(
        f"Factorization, {len(weights)} by {FIRST_CLUSTERS}: {seconds:.1f} s in {len(ours.costs)} "
        f"steps, direct {baseline:.0f} s, {baseline / seconds:.0f} times; cost {cost:.4f} against "
        f"{their_cost:.4f} ({cost / their_cost - 1:+.2%})"
    )


def time_building(counts: Counts) -> None:
    lists = [shipped_list(name, counts.lang) for name in ("sources", "kinds")]
    domains, kinds = (read_domains(path, counts.lang) for path in lists)
    lexicon, seconds = timed(Recipe("default", domains, kinds).build, counts)
    print(f"Counts to lexicon, {len(lexicon.mappings)} mappings: {seconds:.0f} s")


def time_lookup(text: Path, pipeline: str) -> None:
    with open_text(text) as file:
        paragraphs = list(filter(None, map(str.strip, file.read(CHARACTERS).splitlines())))
    nlp = spacy.load(pipeline, exclude=["ner"])
    lookup = spacy.blank(nlp.lang).add_pipe("metaphor", config={"method": "hgfc"})
    shares = []
    for _ in range(ROUNDS):
        docs, parsing = timed(list, nlp.pipe(paragraphs, batch_size=32))
        shares.append(timed(list, lookup.pipe(docs))[1] / parsing)
    print(
        f"Lookup, {sum(map(len, docs)):,} tokens: {np.median(shares):.1%} of the parse's time, "
        f"without its entity recognizer (median of {ROUNDS})"
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("counts", type=Path)
    parser.add_argument("text", type=Path, help="A paragraph a line, compressed or not.")
    parser.add_argument("--pipeline", default="en_core_web_sm")
    parser.add_argument("--full", action="store_true")
    args = parser.parse_args()

    counts = Counts.from_bytes(args.counts.read_bytes(), str(args.counts))
    with threadpool_limits(1):
        time_factorization(time_similarity(counts, args.full), args.full)
        time_building(counts)
        time_lookup(args.text, args.pipeline)


if __name__ == "__main__":
    main()
