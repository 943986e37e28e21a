"""BERT best fit against a plain loop that runs each candidate's sentence alone in `transformers`.

python benchmarks/best_fit.py work/pairs/en/dev.tsv en_core_web_sm
"""

import argparse
import time
from pathlib import Path

import numpy as np
import torch
from transformers import AutoModel, AutoTokenizer, logging

from spacy_metaphor.encoder.cores import allowed_cores
from spacy_metaphor.methods import load_pair_method
from spacy_metaphor.pairs.context import sentence_around
from spacy_metaphor.training.datasets.labelled_pairs import read_labelled_pairs


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("phrases", type=Path)
    parser.add_argument("pipeline")
    parser.add_argument("--pairs", type=int, default=12)
    args = parser.parse_args()
    logging.set_verbosity_error()
    torch.set_num_threads(allowed_cores())

    pairs, _ = read_labelled_pairs(args.phrases, args.pipeline, args.pairs)
    method = load_pair_method(pairs[0].doc.lang_, "wordnet", "bert", None)
    tokenizer = AutoTokenizer.from_pretrained(method.folder.meta["encoder"])
    model = AutoModel.from_pretrained(method.folder.meta["encoder"]).eval()

    @torch.inference_mode()
    def word_and_context(words: list[str], at: int) -> tuple[torch.Tensor, torch.Tensor]:
        pieces = tokenizer(words, is_split_into_words=True, return_tensors="pt")
        states = sum(model(**pieces, output_hidden_states=True).hidden_states[-4:])[0, 1:-1]
        is_own = torch.tensor(pieces.word_ids()[1:-1]) == at
        return states[is_own].mean(0), states[~is_own].mean(0)

    def plain_loop(pair) -> float:
        words, at, _ = sentence_around(pair)
        own, context = word_and_context(words, at)
        forms = method._scorer.forms(pair)
        others = [word_and_context([*words[:at], form, *words[at + 1 :]], at)[0] for form in forms]
        best = max([own, *others], key=lambda vector: torch.cosine_similarity(vector, context, 0))
        return 1 - float(torch.cosine_similarity(best, own, 0))

    method.measure(pairs[:1])
    word_and_context(["Warm", "up"], 0)
    seconds, measures = [], []
    for run in (method.measure, lambda pairs: np.array(list(map(plain_loop, pairs)))):
        start = time.perf_counter()
        measures.append(run(pairs))
        seconds.append(time.perf_counter() - start)
    ours, plain = seconds
    alike = (np.abs(measures[0] - measures[1]) < 0.01).sum()
    print(f"{len(pairs)} pairs: {ours:.1f} s against {plain:.1f} s, {plain / ours:.1f}x")
    print(f"{alike} of them have the same measure to within 0.01")


if __name__ == "__main__":
    main()
