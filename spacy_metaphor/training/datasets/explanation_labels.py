"""The sets that explanations are checked on, and the words that sources are learned from."""

from collections.abc import Container, Iterable
from pathlib import Path
from typing import NamedTuple

from spacy.language import Language
from spacy.tokens import Doc

from ...corpus.parsing import parser_step
from ...errors import MetaphorError
from ...explain.domains import NO_DOMAIN
from ...explain.words import entry
from ...hgfc.tables import domain_name, split_list
from ...pairs.wordnet_table import ADJECTIVE, ADVERB, NOUN, VERB
from ...storage.spreadsheets import read_table

METAPHOR_LIST = "master-metaphor-list/crawled_metaphors_selected_three_examples.csv"
_CLASS_COLUMNS = {"verbs": VERB, "nouns": NOUN, "adjectives": ADJECTIVE, "adverbs": ADVERB}
JUDGED = ("paraphrase", "source", "target")


class Judged(NamedTuple):
    """A metaphor in a sentence, and the answers that count as right for it."""

    text: str
    start: int
    right: dict[str, tuple[str, ...]]  # By the names in `JUDGED`, in lower case.


def parse_texts(nlp: Language, texts: Iterable[str]) -> dict[str, Doc]:
    distinct = list(dict.fromkeys(texts))
    return dict(zip(distinct, nlp.pipe(distinct, batch_size=parser_step(distinct)), strict=True))


def token_at(doc: Doc, start: int) -> int:
    return next(token.i for token in doc if token.idx + len(token) > start)


def read_source_words(path: Path, lang: str, sources: Container[str]) -> dict[str, str]:
    """The source of each word, by `entry`."""
    words: dict[str, str] = {}
    for row in read_table(path, ["source", *_CLASS_COLUMNS], lang=lang):
        source = domain_name(row.cells["source"])
        if source != NO_DOMAIN and source not in sources:
            raise MetaphorError(
                f"{row.place}: the lexicon has no source {source!r}. Correct the name, or use "
                f"{NO_DOMAIN} for words that have none."
            )
        for column, word_class in _CLASS_COLUMNS.items():
            for lemma in split_list(row.cells[column].replace("\n", ",")):
                if words.setdefault(entry(word_class, lemma), source) != source:
                    raise MetaphorError(
                        f"{row.place}: {lemma!r} is among the {column} of another source too. "
                        "Keep it in one."
                    )
    if not words:
        raise MetaphorError(
            f"{path} lists no words. Give some for each source, as assets/explain does."
        )
    return words


def read_metaphor_list(data: Path, names: Path) -> list[tuple[str, str]]:
    """The Master Metaphor List's sentences and sources. `names` gives our names for some."""
    ours = {row.cells["name"]: row.cells["source"] for row in read_table(names, ["name", "source"])}
    sentences = []
    for row in read_table(data / METAPHOR_LIST, ["source domain", "example"]):
        name = row.cells["source domain"].strip().lower()
        sentences.append((row.cells["example"].strip(), ours.get(name, name.upper())))
    return sentences


def read_sample(path: Path, texts: dict[str, str]) -> list[Judged]:
    """Stand-off labels, joined to the texts of their sentences."""
    sample = []
    for row in read_table(path, ["sentence", "start", *JUDGED]):
        if row.cells["sentence"] not in texts:
            raise MetaphorError(
                f"{row.place}: the corpus has no sentence {row.cells['sentence']}. "
                "Use the version that project.yml names."
            )
        right = {name: split_list(row.cells[name]) for name in JUDGED}
        sample.append(Judged(texts[row.cells["sentence"]], int(row.cells["start"]), right))
    return sample
