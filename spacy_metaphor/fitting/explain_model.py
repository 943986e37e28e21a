"""Putting a model for `metaphor_explain` together."""

from collections.abc import Collection, Mapping, Sequence
from pathlib import Path

from spacy.language import Language

from ..explain import novelty, paraphrase
from ..explain.domains import DOMAINS_FILE, NO_DOMAIN, Domains
from ..explain.model import FORMAT_KEY, FORMAT_VERSION, KIND
from ..explain.tables import TABLE_FILES, Tables
from ..explain.usage import USAGE_FILE, Usage
from ..hgfc.lexicon import Lexicon
from ..pairs.calibration import with_decision_point
from ..pairs.combiner import combiner_file
from ..pairs.method import DEFAULT
from ..storage.model_folder import ModelFolder
from ..training.datasets.explanation_labels import parse_texts
from ..training.datasets.munch import read_munch
from ..training.datasets.vua_novelty import read_sentences
from . import explain_domains as domains
from . import explain_words as words

# The ranker that needs nothing from people's labels, and so serves other languages.
_PORTABLE_FILE = combiner_file("portable-paraphrase")

# For words that played no part in their own answer: it, its confidence, and the right ones.
HeldOut = list[tuple[str | None, float, Collection[str]]]


class ExplainFitter:
    """Each step adds its files to `folder`."""

    def __init__(self, pair_model: ModelFolder, version: str, least_confidence: float) -> None:
        lang = pair_model.meta["lang"]
        meta = {
            "name": f"{KIND}_{lang}",
            "version": version,
            "method": KIND,
            "lang": lang,
            FORMAT_KEY: FORMAT_VERSION,
            paraphrase.CONFIDENCE_KEY: least_confidence,
        }
        remedy = "Give a folder made by `spacy-metaphor pair-model build`."
        files = {name: pair_model.file(name, remedy) for name in TABLE_FILES}
        self.folder = ModelFolder.create(meta, files)
        self._tables = Tables(self.folder)

    def _add(self, name: str, data: bytes) -> None:
        self.folder = ModelFolder.create(self.folder.meta, self.folder.files | {name: data})

    def fit_english(self, data: Path, parser: Language) -> HeldOut:
        sentences = [sentence for sentence in read_sentences(data) if sentence.split != "test"]
        documents = {sentence.document for sentence in sentences}
        items = [item for item in read_munch(data) if item.document in documents]
        docs = parse_texts(parser, [own.text for own in sentences] + [own.text for own in items])
        return self.fit_folds(words.make_folds(sentences, items, docs))

    def fit_folds(self, folds: list[words.Fold]) -> HeldOut:
        tables, usages = self._tables, words.held_out_usages(folds)
        held_out = list(zip(folds, usages, strict=True))
        self._add(USAGE_FILE, words.count_usage(folds).to_bytes())

        scored = [words.novelty_examples(tables, fold, usage) for fold, usage in held_out]
        network = words.fit_examples(scored, words.NOVELTY_TRAINING)
        self._add(combiner_file(novelty.NAME), network.to_bytes())
        scale = words.novelty_scale(network, scored)
        self.folder = with_decision_point(self.folder, novelty.NAME, DEFAULT, scale)

        ranked = [words.paraphrase_examples(tables, fold, usage) for fold, usage in held_out]
        portable = [words.paraphrase_examples(tables, fold, Usage()) for fold in folds]
        for name, own in ((combiner_file(paraphrase.NAME), ranked), (_PORTABLE_FILE, portable)):
            self._add(name, words.fit_examples(own, words.PARAPHRASE_TRAINING).to_bytes())
        return [
            (choice.form, choice.confidence, forms) if choice else (None, 0.0, forms)
            for choice, forms in words.held_out_choices(tables, folds, usages, ranked)
        ]

    def take_ranker(self, english: ModelFolder) -> None:
        remedy = "Give an English model made by `spacy-metaphor explain-model fit`."
        self._add(combiner_file(paraphrase.NAME), english.file(_PORTABLE_FILE, remedy))

    def fit_domains(
        self,
        lexicon: Lexicon,
        labelled: Mapping[str, str],
        named: Mapping[str, Sequence[str]],
        least: float,
    ) -> HeldOut:
        evidence = domains.SourceEvidence(self._tables, lexicon, labelled)
        sources = domains.extend_sources(self._tables, evidence, least)
        targets = domains.extend_targets(self._tables, lexicon, named)
        self._add(DOMAINS_FILE, Domains(lexicon.lang, sources, targets).to_bytes())
        halves = [list(labelled)[::2], list(labelled)[1::2]]
        guesses: dict[str, tuple[str, float]] = {}
        for seen, unseen in (halves, halves[::-1]):
            guesses |= domains.guess_sources(evidence, domains.fit_sources(evidence, seen), unseen)
        return [
            (None if name == NO_DOMAIN else name, chance, {labelled[key].lower()})
            for key, (name, chance) in guesses.items()
        ]
