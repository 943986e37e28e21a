"""From the project's downloads and assets to one language's train, dev and test sets."""

import hashlib
import logging
from collections import defaultdict
from collections.abc import Iterable, Iterator
from pathlib import Path

import spacy
import srsly
from spacy.language import Language
from spacy.tokens import Doc

from ...corpus.loading import load_pipeline
from ...errors import MetaphorError
from .contrast import read_contrast_pairs
from .meanings import read_labelled_sentences, read_munch_paraphrases, read_rated_vua
from .published import read_aedmaa, read_croatian, read_komet, read_moh_x
from .standoff import join_labels, read_label_rows, read_treebank
from .vua import read_vua

logger = logging.getLogger(__name__)

LANGUAGES = ("en", "et", "pl", "sl", "hr")
NamedSets = Iterator[tuple[str, Iterable[Doc]]]


def check_downloads(project: Path, data: Path, lang: str) -> None:
    """`spacy project assets` exits 0 on a bad checksum, so the sums are checked again here."""
    for asset in srsly.read_yaml(project / "project.yml")["assets"]:
        name = asset["dest"].removeprefix("${vars.data}/")
        if "checksum" not in asset or not name.startswith(f"{lang}/"):
            continue
        remedy = "Run `spacy project assets`, or point --vars.data at a copy of the data."
        if not (data / name).is_file():
            raise MetaphorError(f"{data / name} is missing. {remedy}")
        if hashlib.md5((data / name).read_bytes()).hexdigest() != asset["checksum"]:
            raise MetaphorError(f"{data / name} fails its checksum. {remedy}")


def read_language(lang: str, data: Path, assets: Path, tagger: str) -> NamedSets:
    """Each set's name, such as `train/vua`, and its documents."""
    nlp = spacy.blank(lang)
    folder = data / lang
    if lang == "en":
        yield from read_vua(folder / "vua", _load_tagger(tagger))
        yield "test/moh-x", read_moh_x(folder / "moh-x/MOH-X_formatted_svo_cleaned.csv", nlp.vocab)
    elif lang == "sl":
        yield "train/komet", read_komet(folder / "komet/komet_train_sentences.json", nlp.vocab)
    elif lang == "hr":
        yield "test/pticek", read_croatian(sorted(folder.glob("*_1.csv")), nlp.vocab)
    else:
        yield from _model_labelled(nlp, folder, assets)
    if lang == "et":
        yield "test/aedmaa", read_aedmaa(folder / "aedmaa/literalness_ET_PV.csv", nlp.vocab)
    files = sorted(assets.glob(f"contrast/{lang}*.tsv"))
    yield from _by_split(
        "contrast-model-labelled",
        (pair for path in files for pair in read_contrast_pairs(path, nlp)),
    )


def read_meanings(lang: str, data: Path, assets: Path, tagger: str) -> NamedSets:
    """The sets that also say what the metaphors mean."""
    nlp, folder = spacy.blank(lang), data / lang
    files = sorted(assets.glob(f"meanings/{nlp.lang}*.jsonl"))
    host = _load_tagger(tagger, "parser") if nlp.lang == "en" else nlp
    sets = {
        f"{path.stem.partition('-')[2] or 'words'}-model-labelled": read_labelled_sentences(
            path, host
        )
        for path in files
    }
    if nlp.lang == "en":
        sets["vua-novelty"] = read_rated_vua(folder, host)
        sets["munch"] = read_munch_paraphrases(folder, nlp)
    for name, docs in sets.items():
        yield from _by_split(name, docs)


def spare_estonian_sentences(data: Path, assets: Path) -> list[str]:
    """The train treebank's text, less documents seen in dev or test: our only Estonian news."""
    rows = read_label_rows([assets / "labels/et.tsv"]).values()
    held_out = {
        row["sent_id"].rsplit("_", 1)[0] for part in rows for row in part if row["split"] != "train"
    }
    prefixes = tuple(document.split("-")[0] for document in held_out)
    return [
        sentence.metadata["text"]
        for path in data.glob("et/ud/et_edt-ud-train.conllu*")
        for sentence in read_treebank(path)
        if not sentence.metadata["sent_id"].startswith(prefixes)
    ]


def _load_tagger(name: str, *unused: str) -> Language:
    advice = f"Converting VUA needs the tagger {name}. Run: python -m spacy download {name}"
    return load_pipeline(name, exclude=["ner", "lemmatizer", *unused], if_missing=advice)


def _model_labelled(nlp: Language, folder: Path, assets: Path) -> NamedSets:
    kinds: dict[str, list[tuple[str, Doc]]] = defaultdict(list)
    for source, rows in read_label_rows(sorted(assets.glob(f"labels/{nlp.lang}*.tsv"))).items():
        path = next(folder.glob(f"*/{source}.*"), None)
        if path is None:
            logger.warning(
                "%s has no %s, so its %d labelled rows are left out.", folder, source, len(rows)
            )
        else:
            kinds["treebank" if "treebank" in rows[0] else "raw-text"] += join_labels(
                rows, path, nlp
            )
    for kind, docs in kinds.items():
        yield from _by_split(f"{kind}-model-labelled", docs)


def _by_split(name: str, docs: Iterable[tuple[str, Doc]]) -> NamedSets:
    splits = defaultdict(list)
    for split, doc in docs:
        splits[f"{split}/{name}"].append(doc)
    yield from splits.items()
