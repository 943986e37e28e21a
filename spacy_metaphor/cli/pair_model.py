"""`spacy-metaphor pair-model`: the steps that make a model for the WordNet and visual methods."""

from collections.abc import Iterator
from itertools import chain
from pathlib import Path

import numpy as np
import typer
from spacy.language import Language
from spacy.vocab import Vocab

from ..corpus.loading import last_detector, load_any
from ..corpus.parsed import ParsedCorpus
from ..corpus.parsing import load_parser
from ..embeddings.static import WordVectors
from ..embeddings.table import VectorTable
from ..errors import MetaphorError, needs_extra
from ..evaluation.thesis_tables import thesis_tables
from ..gold.doc_files import read_docs
from ..gold.labels import read_labels
from ..languages import profile
from ..methods import method_class
from ..pairs.calibration import (
    DecisionPoint,
    best_decision_point,
    matching_decision_point,
    with_decision_point,
)
from ..pairs.combiner import combiner_file
from ..pairs.finding import Pair
from ..pairs.method import DEFAULT
from ..storage.files import refuse_to_overwrite, written_whole
from ..storage.model_folder import ModelFolder, refuse_other_files
from ..storage.spreadsheets import write_table
from ..training.datasets.labelled_pairs import pairs_by_word, parse_gold
from ..training.datasets.translations import read_glossary, read_translations
from ..training.pair_models.taught_text import teach as teach_corpus
from .pairs import PIPELINE, read_labelled_pairs

app = typer.Typer(help="Make a model for the WordNet and visual methods.", no_args_is_help=True)

METHODS = ("wordnet", "visual")
# Its thresholds for the cosines lie between 0.4 and 0.6.
_THESIS_POINT = DecisionPoint(0.5, 0.1)
_CORPUS = typer.Argument(help="A folder made by `spacy-metaphor parse`.")
_MODEL = typer.Argument(help="The model folder that the step before made.")
_OUTPUT = typer.Option(..., "--output", "-o", help="The model folder to write.")


@app.command()
def vectors(
    corpus: Path = _CORPUS,
    output: Path = _OUTPUT,
    width: int = typer.Option(100, min=2),
    window: int = typer.Option(5, min=1),
    negatives: int = typer.Option(10, min=1),
    min_count: int = typer.Option(10, min=1, help="The thesis has 100, for a billion words."),
    epochs: int = typer.Option(6, min=1, help="The thesis has 3."),
    words: int = typer.Option(28_000, min=0, help="How many to keep, or 0 for all."),
    phrases: int = typer.Option(25_000, min=0, help="How many to keep, or 0 for all."),
    encoder: str | None = typer.Option(
        None, help="For the BERT variants. By default, by language."
    ),
    version: str = typer.Option("0.1.0", help="The model's version."),
) -> None:
    """Start a model with CBOW, skip-gram and phrase vectors."""
    with needs_extra("train"):
        from ..training.pair_models.vectors import VectorSettings, train_vectors

    refuse_other_files(output)
    parsed = ParsedCorpus.open(corpus)
    settings = VectorSettings(
        width, window, negatives, min_count, epochs, words or None, phrases or None
    )
    meta = {
        "name": f"pairs_{parsed.lang}",
        "version": version,
        "methods": list(METHODS),
        "lang": parsed.lang,
        "encoder": encoder or profile(parsed.lang).encoder,
        "vectors": vars(settings),
    }
    _write(ModelFolder.create(meta, train_vectors(parsed, settings)), output)


@app.command()
def build(
    model: Path = _MODEL,
    output: Path = _OUTPUT,
    pictures: Path | None = typer.Option(None, help="A table made by `spacy-metaphor pictures`."),
    wordnet: Path | None = typer.Option(
        None, help="NLTK's data folder, or Estonian Wordnet. By default, the library's download."
    ),
    glossary: Path | None = typer.Option(
        None, help="If the pictures are labelled in English: a table with a column for each code."
    ),
) -> None:
    """Add the language's wordnet, if it is English or Estonian, and pictures."""
    from ..pairs.wordnet_table import WORDNET_FILE, Wordnet, pack_wordnet
    from ..training.datasets.wordnets import WORDNET_LANGUAGES, read_wordnet
    from ..visual.links import LINKS_FILE, PICTURES_FILE, pack_links
    from ..wordnet.evidence import common_kinds

    refuse_other_files(output)
    folder = ModelFolder.from_disk(model)
    words, meta, files = WordVectors(folder), dict(folder.meta), dict(folder.files)
    table = None
    if wordnet or meta["lang"] in WORDNET_LANGUAGES:
        files[WORDNET_FILE] = pack_wordnet(read_wordnet(meta["lang"], wordnet), words.inputs.index)
        table = Wordnet(files[WORDNET_FILE], meta["lang"])
        meta["noun_kinds"] = common_kinds(table, words)
    if pictures is not None:
        files[PICTURES_FILE] = pictures.read_bytes()
        labels: dict[str, list[str]] = {}
        for lemma, label in read_glossary(glossary, meta["lang"]) if glossary else ():
            labels.setdefault(lemma, []).append(label)
        drawn = VectorTable.from_bytes(files[PICTURES_FILE], str(pictures))
        files[LINKS_FILE] = pack_links(drawn, words, table, labels or None)
    # What was fitted to the old tables does not hold for the new.
    for method in METHODS:
        files.pop(combiner_file(method), None)
    _write(ModelFolder.create(meta | {"decision_points": {}}, files), output)


@app.command()
def translate(
    dictionaries: Path = typer.Argument(help="The folder with wn-wikt-est.tab and et-en.txt."),
    glossary: Path = typer.Option(Path("assets/glossary/et-en.tsv"), help="Overrules the rest."),
    cldr: Path | None = typer.Option(None, help="CLDR's folder that holds annotations/."),
    nltk_data: Path | None = typer.Option(None, help="A folder with NLTK's WordNet."),
    output: Path = typer.Option(..., "--output", "-o", help="The .csv file to write."),
) -> None:
    """Join the Estonian-English dictionaries into one glossary for `build`."""
    refuse_to_overwrite([glossary], output)
    translations = read_translations(dictionaries, glossary, cldr, nltk_data=nltk_data)
    write_table(output, ["et", "en"], ((word, ", ".join(en)) for word, en in translations.items()))
    print(f"{output}: {len(translations):,} words")


@app.command()
def teach(
    corpus: Path = _CORPUS,
    output: Path = typer.Option(..., "--output", "-o", help="The .spacy file to write."),
    tokens: int = typer.Option(3_000_000, min=1, help="How much of the corpus to label."),
    teacher: str | None = typer.Option(None, help="A model or pipeline. By default, the shipped."),
) -> None:
    """Let the transformer label the verbs and adjectives of part of a corpus."""
    parsed = ParsedCorpus.open(corpus)
    detector = last_detector(load_any(teacher or parsed.lang, parsed.lang, None))
    print(f"{output}: {teach_corpus(parsed, detector, tokens, output):,} tokens")


@app.command()
def fit(
    model: Path = _MODEL,
    output: Path = _OUTPUT,
    pipeline: str = PIPELINE,
    train: list[Path] = typer.Option(..., help="Gold .spacy files or folders, or .tsv phrases."),
    dev: Path = typer.Option(..., help="Balanced phrases, which set the decision point."),
    taught: list[Path] = typer.Option([], help="Files made by `pair-model teach`."),
    method: list[str] = typer.Option(list(METHODS), help="The methods to fit."),
    without: list[str] = typer.Option([], help="Evidence to leave out, for an ablation."),
) -> None:
    """Fit each method's default on labelled data."""
    with needs_extra("train"):
        from ..training.pair_models.combiner_network import Training, fit_combiner, gather_rows

    refuse_other_files(output)
    if unknown := set(method) - set(METHODS):
        raise MetaphorError(f"{min(unknown)!r} has no default to fit. Use {' or '.join(METHODS)}.")
    folder = ModelFolder.from_disk(model)
    nlp = load_parser(pipeline)
    gold = [word for path in train for word in _labelled_words(path, pipeline, nlp)]
    dev_pairs, dev_labels = read_labelled_pairs(dev, pipeline)
    for name in method:
        gather = method_class(name).evidence(folder)
        docs = read_docs(Vocab(), taught)
        soft = (
            word for doc in docs for word in pairs_by_word(doc, read_labels(doc), nlp.lang or "xx")
        )
        rows = gather_rows(gather, chain(gold, soft), without)
        combiner = fit_combiner(gather, rows, len(gold), Training())
        folder = ModelFolder.create(
            folder.meta, folder.files | {combiner_file(name): combiner.to_bytes()}
        )
        measures = method_class(name)(folder, lang=nlp.lang).measure_all(dev_pairs)
        point = matching_decision_point(measures, np.array(dev_labels))
        folder = with_decision_point(folder, name, DEFAULT, point)
    _write(folder, output)


def _labelled_words(path: Path, pipeline: str, nlp: Language) -> Iterator[tuple[list[Pair], float]]:
    if path.is_dir() or path.suffix == ".spacy":
        return parse_gold(read_docs(nlp.vocab, [path]), nlp)
    return (
        ([pair], float(label))
        for pair, label in zip(*read_labelled_pairs(path, pipeline), strict=True)
    )


@app.command()
def calibrate_variants(
    model: Path = _MODEL,
    output: Path = _OUTPUT,
    pipeline: str = PIPELINE,
    seeds: Path = typer.Option(..., help="Labelled phrases, such as 30 of each kind."),
) -> None:
    """Set the threshold of every one of the thesis's recipes, as `calibrate` does for one."""
    refuse_other_files(output)
    folder = ModelFolder.from_disk(model)
    pairs, labels = read_labelled_pairs(seeds, pipeline)
    for method in METHODS:
        for variant in method_class(method).variants[1:]:
            scorer = method_class(method)(folder, lang=pairs[0].doc.lang_, variant=variant)
            try:
                point = best_decision_point(scorer.measure_all(pairs), np.array(labels))
            except MetaphorError as error:
                print(f"{method} {variant} takes the thesis's threshold. {error}")
                point = _THESIS_POINT
            folder = with_decision_point(folder, method, variant, point)
    _write(folder, output)


@app.command()
def tables(
    model: Path = _MODEL,
    pipeline: str = PIPELINE,
    test: Path = typer.Option(..., help="Balanced phrases."),
    most: int = typer.Option(500, min=2, help="How many of them to take. The thesis has 500."),
    figures: Path = typer.Option(Path("assets/thesis/tables.tsv"), help="The thesis's figures."),
    output: Path | None = typer.Option(None, help="Also write the tables to this Markdown file."),
) -> None:
    """Print the thesis's tables 15 to 18 from our data, beside its figures."""
    if output is not None:
        refuse_to_overwrite([test, figures], output)
    pairs, labels = read_labelled_pairs(test, pipeline, most)
    text = thesis_tables(ModelFolder.from_disk(model), pairs, labels, figures)
    print(text)
    if output is not None:
        with written_whole(output) as draft:
            draft.write_text(text, encoding="utf-8")


def _write(folder: ModelFolder, output: Path) -> None:
    folder.to_disk(output)
    print(f"Wrote {output} ({sum(map(len, folder.files.values())) / 1e6:.1f} MB)")
