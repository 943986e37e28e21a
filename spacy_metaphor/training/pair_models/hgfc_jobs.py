"""HGFC's two passes over a parsed corpus, a shard at a time, here or on a cluster."""

from collections.abc import Callable, Iterator, Sequence
from functools import partial
from pathlib import Path
from typing import TypeVar

from spacy.tokens import Doc
from tqdm import tqdm

from ...corpus.jobs import map_batches
from ...corpus.parsed import ParsedCorpus, read_shard
from ...errors import MetaphorError
from ...hgfc.counts import Counts, add_up, count_pairs
from ...hgfc.examples import Candidate, best_candidates, find_candidates
from ...hgfc.lexicon import Lexicon
from ...hgfc.tables import Example

Result = TypeVar("Result")
# A shard's name, for messages, and its contents, since a worker may not see our files.
Shard = tuple[str, bytes]


def count_corpus(corpus: ParsedCorpus, processes: int = 1, scheduler: str | None = None) -> Counts:
    job = partial(count_pairs, lang=corpus.lang)
    return add_up(_over_shards(job, corpus.shards, processes, scheduler), corpus.lang)


def find_examples(
    shards: Sequence[Path],
    lexicons: Sequence[Lexicon],
    decision_points: Sequence[float],
    processes: int = 1,
    scheduler: str | None = None,
) -> list[list[Example]]:
    job = partial(find_candidates, lexicons=lexicons, decision_points=decision_points)
    kept: list[list[Candidate]] = [[] for _ in lexicons]
    for found in _over_shards(job, shards, processes, scheduler):
        kept = [best_candidates(old + new) for old, new in zip(kept, found, strict=True)]
    return [[example for _, _, example in candidates] for candidates in kept]


def _over_shards(
    job: Callable[[Iterator[Doc]], Result],
    shards: Sequence[Path],
    processes: int,
    scheduler: str | None,
) -> Iterator[Result]:
    results = map_batches(
        partial(_run, job),
        ((str(shard), shard.read_bytes()) for shard in shards),
        processes=max(1, min(processes, len(shards))),
        scheduler=scheduler,
    )
    yield from tqdm(results, total=len(shards), unit="shard", leave=False, disable=None)


def _run(job: Callable[[Iterator[Doc]], Result], shard: Shard) -> Result:
    name, data = shard
    try:
        docs = read_shard(data)
    except ValueError as error:
        raise MetaphorError(
            f"{name} is damaged. Delete it, and run `spacy-metaphor parse` again."
        ) from error
    return job(docs)
