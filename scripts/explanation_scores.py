"""Scoring `metaphor_explain` as users run it, on a blank pipeline."""

from collections.abc import Container, Sequence
from pathlib import Path
from typing import Any

import numpy as np
import spacy
import srsly
import typer
from spacy.language import Language
from spacy.tokens import Token

from spacy_metaphor.gold.meanings import PARAPHRASE_SEPARATOR
from spacy_metaphor.meanings.inventory import SOURCES, family_of
from spacy_metaphor.storage.files import written_whole
from spacy_metaphor.storage.spreadsheets import read_table
from spacy_metaphor.text.lemmas import lemma_of
from spacy_metaphor.text.tokens import split_glued
from spacy_metaphor.training.datasets.munch import read_munch
from spacy_metaphor.training.datasets.vua_novelty import read_sentences

LABELS = Path(__file__).parents[1] / "assets/meanings"
METAPHOR_LIST = "master-metaphor-list/crawled_metaphors_selected_three_examples.csv"
Scores = dict[str, float]


def score_explanations(
    lang: str,
    model: str | None = typer.Option(None, help="An exported folder. By default, the shipped one."),
    data: Path | None = typer.Option(
        None, help="The project's data, for MUNCH and the Master Metaphor List."
    ),
    split: str = typer.Option("test", help="Or dev."),
    output: Path | None = typer.Option(None, help="Also write the scores to this JSON file."),
) -> None:
    """Score the explanations of words flagged by hand, so that no detector plays a part."""
    nlp = spacy.blank(lang)
    nlp.add_pipe("metaphor_explain", config={"model": model})
    scores = {name: score_labelled(nlp, name, split) for name in (f"{lang}-running", lang)}
    if lang == "en" and data is not None:
        scores["MUNCH"] = score_munch(nlp, data / "en", split)
        if split == "test":
            nlp.add_pipe("metaphor", first=True, config={"model": model})
            scores["Master Metaphor List"] = score_metaphor_list(nlp, data / "en")
    for name, own in scores.items():
        print(f"{name}: " + "; ".join(f"{measure} {value:.3g}" for measure, value in own.items()))
    if output is not None:
        with written_whole(output) as draft:
            srsly.write_json(draft, scores)


def explain_marked(nlp: Language, marked: Sequence[tuple[str, int]]) -> list[Token]:
    """Each word is its sentence and its offset."""
    docs = {text: split_glued(nlp.make_doc(text)) for text, _ in marked}
    tokens = [next(t for t in docs[text] if t.idx + len(t) > start) for text, start in marked]
    for token in tokens:
        token._.is_metaphor = True
    list(nlp.pipe(docs.values()))
    return tokens


def score_labelled(nlp: Language, name: str, split: str) -> Scores:
    """A domain is right if its family is that of either answer. No answer is wrong."""
    rows: list[Any] = list(srsly.read_jsonl(LABELS / f"{name}.jsonl"))
    words = [
        (r["text"], w) for r in rows if r["split"] == split for w in r["words"] if w["metaphor"]
    ]
    tokens = explain_marked(nlp, [(text, word["start"]) for text, word in words])
    answers = [(word, word.get("second", word)) for _, word in words]
    scores = {"words": float(len(words))}
    for role in ("source", "target"):
        scores[role] = float(
            np.mean(
                [
                    token._.get(f"metaphor_{role}_family")
                    in {family_of(role, a[role]) for a in own}
                    for token, own in zip(tokens, answers, strict=True)
                ]
            )
        )
    grades = [first["vividness"] + second["vividness"] for first, second in answers]
    scores["vividness"] = spearman([token._.metaphor_novelty or 0 for token in tokens], grades)

    def plain(wording: str | None) -> str:
        return " ".join(lemma_of(part, str(nlp.lang)) for part in (wording or "").split())

    right = [set(map(plain, (w["paraphrase"] or "").split(PARAPHRASE_SEPARATOR))) for _, w in words]
    return scores | score_paraphrases([plain(t._.metaphor_paraphrase) for t in tokens], right)


def score_paraphrases(given: Sequence[str | None], right: Sequence[Container[str]]) -> Scores:
    hits = [answer.lower() in own for answer, own in zip(given, right, strict=True) if answer]
    return {
        "paraphrase, of those given": sum(hits) / max(len(hits), 1),
        "paraphrase, of all": sum(hits) / len(given),
    }


def score_munch(nlp: Language, folder: Path, split: str) -> Scores:
    """On the items from VUA's dev or test documents. A paraphrase must have the right form."""
    documents = {
        sentence.document for sentence in read_sentences(folder) if sentence.split == split
    }
    items = [item for item in read_munch(folder) if item.document in documents]
    tokens = explain_marked(nlp, [(item.text, item.start) for item in items])
    novelties = [token._.metaphor_novelty or 0 for token in tokens]
    given = [token._.metaphor_paraphrase for token in tokens]
    return {
        "words": len(items),
        "novelty": spearman(novelties, [item.novelty for item in items]),
        **score_paraphrases(given, [item.substitutes for item in items]),
    }


def score_metaphor_list(nlp: Language, folder: Path) -> Scores:
    """Where the list's source is one of ours. A sentence's answer is its highest-scoring word's."""
    names = read_table(LABELS / "master-list-names.tsv", ["name", "source"])
    ours = {row.cells["name"]: row.cells["source"] for row in names}
    hits = []
    for row in read_table(folder / METAPHOR_LIST, ["source domain", "example"]):
        name = row.cells["source domain"].strip().lower()
        if (source := ours.get(name, name.upper())) in SOURCES:
            explained = [t for t in nlp(row.cells["example"].strip()) if t._.metaphor_source]
            best = max(explained, key=lambda token: token._.metaphoricity, default=None)
            hits.append(
                best is not None and best._.metaphor_source_family == family_of("source", source)
            )
    return {"sentences": len(hits), "source": float(np.mean(hits))}


def spearman(first: Any, second: Any) -> float:
    return float(np.corrcoef(_ranks(first), _ranks(second))[0, 1])


def _ranks(values: Any) -> np.ndarray:
    """Equal values share their mean rank."""
    _, places, counts = np.unique(values, return_inverse=True, return_counts=True)
    return (np.cumsum(counts) - (counts - 1) / 2)[places]
