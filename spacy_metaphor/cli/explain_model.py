"""`spacy-metaphor explain-model`: fitting and scoring the model of `metaphor_explain`."""

from pathlib import Path
from typing import Any

import typer
from spacy.language import Language

from ..corpus.loading import last_detector, ready_pipeline
from ..corpus.parsing import load_parser
from ..errors import MetaphorError, needs_extra
from ..evaluation import explanation_scores as scores
from ..evaluation.pair_scores import Scores, markdown_table
from ..explain.component import MetaphorExplainer, default_model
from ..explain.tables import without_tables
from ..hgfc.domain_lists import read_domains
from ..hgfc.tables import read_lexicon
from ..languages import shipped_model
from ..storage.model_folder import ModelFolder, refuse_other_files
from ..training.datasets.explanation_labels import (
    read_metaphor_list,
    read_sample,
    read_source_words,
)
from ..training.datasets.munch import read_munch
from ..training.datasets.standoff import read_treebank
from ..training.datasets.vua_novelty import read_sentences
from .pairs import PIPELINE

app = typer.Typer(help="Fit and score the model of metaphor_explain.", no_args_is_help=True)

_DATA = typer.Option(Path("data"), help="The folder that `spacy project assets` filled.")
_ASSETS = typer.Option(Path("assets/explain"), help="The folder of the project's own labels.")
_CONFIDENCES = (0, 0.1, 0.15, 0.2, 0.25, 0.3, 0.4, 0.5)


@app.command()
def fit(
    output: Path = typer.Option(..., "--output", "-o", help="The model folder to write."),
    pipeline: str = PIPELINE,
    data: Path = _DATA,
    assets: Path = _ASSETS,
    tables: Path | None = typer.Option(None, help="A pair model. By default, the shipped one."),
    lexicon: Path | None = typer.Option(None, help="An HGFC model. By default, the shipped one."),
    english: Path | None = typer.Option(
        None, help="The English model whose ranker another language takes. By default, the shipped."
    ),
    paraphrase_confidence: float = typer.Option(0.15, min=0, max=1, help="None below this."),
    source_confidence: float = typer.Option(0.3, min=0, max=1, help="None below this."),
    borrow_tables: bool = typer.Option(
        False, help="Leave out the vectors and wordnet, to ship beside the pair model."
    ),
    version: str = typer.Option("1.0.0", help="The model's version."),
) -> None:
    """Learn paraphrase and domains, and in English novelty. VUA's test documents are not used."""
    with needs_extra("train"):
        from ..fitting.explain_model import ExplainFitter

    refuse_other_files(output)
    parser = load_parser(pipeline)
    lang = parser.lang or "xx"
    fitter = ExplainFitter(_folder(tables, lang, "wordnet"), version, paraphrase_confidence)
    hgfc = read_lexicon(_folder(lexicon, lang, "hgfc"))
    labelled = read_source_words(assets / f"words-{lang}.tsv", lang, hgfc.sources)
    named = read_domains(assets / f"targets-{lang}.tsv", lang)
    if lang == "en":
        _print_by_confidence("Paraphrases", fitter.fit_english(data / "en", parser))
    else:
        fitter.take_ranker(_folder(english, "en", "explain"))
    _print_by_confidence("Sources", fitter.fit_domains(hgfc, labelled, named, source_confidence))
    (without_tables(fitter.folder) if borrow_tables else fitter.folder).to_disk(output)
    print(f"Wrote {output}")


def _folder(path: Path | None, lang: str, method: str) -> ModelFolder:
    folder = ModelFolder.from_disk(path or shipped_model(lang, method))
    if folder.meta.get("lang") != lang:
        raise MetaphorError(f"{path} is not a {method!r} model for {lang!r}. Give one that is.")
    return folder


def _print_by_confidence(title: str, answers: list[tuple[str | None, float, Any]]) -> None:
    right = [own for *_, own in answers]
    rows = {
        f"{least:g}": scores.score_answers(
            [answer if confidence >= least else None for answer, confidence, _ in answers], right
        )
        for least in _CONFIDENCES
    }
    _print(f"{title} for {len(answers):,} held-out words, by the least confidence", rows)


@app.command()
def evaluate(
    pipeline: str = PIPELINE,
    data: Path = _DATA,
    model: Path | None = typer.Option(None, help="A model folder. By default, the shipped one."),
    assets: Path = _ASSETS,
    test: bool = typer.Option(True, help="In English, also MUNCH and the Master Metaphor List."),
) -> None:
    """Score a model on the model-labelled sample, and in English on people's labels."""
    parser = load_parser(pipeline)
    lang = parser.lang or "xx"
    explainer = MetaphorExplainer("explain", lang, model or default_model(lang), "")
    tables = explainer.learned.tables
    if lang == "en":
        sentences = read_sentences(data / "en")
        texts = {sentence.name: sentence.text for sentence in sentences}
    else:
        treebanks = (read_treebank(path) for path in sorted(data.glob(f"{lang}/ud/*.conllu")))
        texts = {s.metadata["sent_id"]: s.metadata["text"] for own in treebanks for s in own}
    sample = read_sample(assets / f"sample-{lang}.tsv", texts)
    tokens = scores.explain_marked(parser, explainer, sample)
    _print(f"{len(sample)} model-labelled words", scores.score_sample(tokens, sample, tables))
    if lang == "en" and test:
        documents = {sentence.document for sentence in sentences if sentence.split == "test"}
        items = [item for item in read_munch(data / "en") if item.document in documents]
        tokens = scores.explain_marked(parser, explainer, items)
        rows = scores.score_paraphrases(tokens, [item.substitutes for item in items], tables)
        _print(f"{len(items)} MUNCH items from VUA's test documents", rows)
        novelty = {"novelty": scores.score_novelty(tokens, items)}
        print(markdown_table(novelty, {"coverage": "Coverage", "spearman": "Spearman"}))
        _evaluate_metaphor_list(parser, explainer, data / "en", assets)


def _evaluate_metaphor_list(
    parser: Language, explainer: MetaphorExplainer, data: Path, assets: Path
) -> None:
    sentences = read_metaphor_list(data, assets / "source-names.tsv")
    ours = set(explainer.learned.domains.sources.values())
    listed = [(text, source) for text, source in sentences if source in ours]
    detector = last_detector(ready_pipeline("en"))
    _print(
        f"{len(listed)} of the Master Metaphor List's {len(sentences)} sentences have our sources",
        scores.score_sentence_sources(parser, detector, explainer, listed),
    )


def _print(title: str, rows: dict[str, Scores]) -> None:
    print(f"{title}\n\n{markdown_table(rows, scores.COLUMNS)}")
