import html
import json
import pickle
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
import spacy
from planted_corpus import sentence

from spacy_metaphor.errors import MetaphorError
from spacy_metaphor.hgfc.method import HGFCMethod
from spacy_metaphor.hgfc.names import shared_name
from spacy_metaphor.hgfc.tables import read_examples, read_lexicon
from spacy_metaphor.languages import shipped_model
from spacy_metaphor.meanings.inventory import SOURCES
from spacy_metaphor.storage.model_folder import ModelFolder

MARKUP = "</script><img src=x onerror='document.title=1'><!--"
READER = """<script>
const shown = () => [...document.querySelectorAll("td strong")]
  .filter((node) => node.offsetParent).map((node) => node.textContent);
const choose = (selector, value) => {
  find(selector).value = value;
  find(selector).dispatchEvent(new Event("input", { bubbles: true }));
  return shown();
};
const seen = { first: shown(), all: choose("#source", ""), searched: choose("#query", "Shat") };
choose("#query", "");
seen.target = choose("#target", "FEELING");
seen.example = find("mark").parentNode.textContent;
seen.harm = [document.title, document.images.length];
document.body.innerHTML = "<pre></pre>";
find("pre").textContent = JSON.stringify(seen);
</script>"""


def pipeline(lang="en", **options):
    nlp = spacy.blank(lang)
    nlp.add_pipe("metaphor", config={"method": "hgfc", **options})
    return nlp


def verb_of(nlp, verb, noun):
    found = nlp(sentence(nlp.vocab, "she", verb, noun))[3]._
    return found.is_metaphor, found.metaphor_source, found.metaphor_target


def test_a_flagged_verb_has_its_domains_and_no_other_has(stored):
    nlp = pipeline(model=str(stored))
    assert verb_of(nlp, "kindle", "anger") == (True, "FIRE", "FEELING")
    assert verb_of(nlp, "kindle", "wood") == (False, None, None)
    pairs = [("kindle", "anger"), ("burn up", "anger"), ("burn", "wood"), ("see", "anger")]
    high, middle, low, unknown = nlp.get_pipe("metaphor").score_pairs(pairs)
    assert high > middle > 0.5 > low and unknown is None


def test_a_saved_pipeline_keeps_its_edited_lexicon(stored, tmp_path):
    with (stored / "default-nouns.tsv").open("a") as file:
        file.write("FEELING\tzeal\t0.9\n")
    nlp = pipeline(model=str(stored))
    nlp.to_disk(tmp_path / "saved")
    shutil.rmtree(stored)
    copies = [spacy.load(tmp_path / "saved"), pipeline().from_bytes(nlp.to_bytes())]
    for copy in [*copies, pickle.loads(pickle.dumps(nlp))]:
        assert verb_of(copy, "kindle", "zeal") == (True, "FIRE", "FEELING")


def test_text_without_a_parse_is_refused(stored):
    with pytest.raises(MetaphorError, match="needs a parse"):
        pipeline(model=str(stored))("It kindled her anger.")


@pytest.mark.parametrize(
    ("lang", "verb", "abstract", "concrete", "source"),
    [
        ("en", "ignite", "anger", "candle", "FIRE"),
        ("en", "cure", "poverty", "patient", "DISEASE"),
        ("en", "build", "trust", "house", "BUILDING"),
        ("et", "ravima", "kriis", "patsient", "DISEASE"),
    ],
)
def test_the_shipped_lexicons_know_plain_cases(lang, verb, abstract, concrete, source):
    nlp = pipeline(lang)
    assert verb_of(nlp, verb, abstract)[:2] == (True, source)
    assert not verb_of(nlp, verb, concrete)[0]


@pytest.mark.parametrize("lang", ["en", "et"])
@pytest.mark.parametrize("variant", HGFCMethod.variants)
def test_every_shipped_variant_is_whole(lang, variant):
    folder = ModelFolder.from_disk(shipped_model(lang, "hgfc"))
    listed = {mapping[:2] for mapping in read_lexicon(folder, variant).mappings}
    shown = {example[:2] for example in read_examples(folder, variant)}
    assert shown <= listed and len(shown) > 50
    assert f"hgfc/{variant}" in folder.meta["decision_points"]


def test_lookup_and_browsing_need_no_extra():
    code = """
import sys
sys.modules.update(dict.fromkeys(["scipy", "sklearn"]))
from spacy_metaphor.cli import app
from spacy_metaphor.corpus import loading
nlp = loading.ready_pipeline("en", method="hgfc")
assert nlp.get_pipe("metaphor").score_pairs([("ignite", "anger")])[0] > 0.5
app(["mappings", "fire"])
"""
    done = subprocess.run([sys.executable, "-c", code], check=True, stdout=subprocess.PIPE)
    assert b"FEELING IS FIRE" in done.stdout


def test_mappings_prints_a_source_by_its_name_or_its_noun(stored, run_cli, capsys):
    run_cli("mappings", "Flame", "--model", stored)
    assert capsys.readouterr().out.splitlines() == [
        "SOURCE: FIRE (fire, flame)",
        "  verbs: kindle, burn, put out",
        "TARGET 1: FEELING IS FIRE",
        "  nouns: feeling, anger, naïveté",
        "  verbs: kindle, burn",
        '  as in: The word "never" *kindled* her anger.',
    ]
    run_cli("mappings", "--model", stored)
    assert capsys.readouterr().out == "FIRE: FEELING\nFRAGILE OBJECT: HOPE\n"


@pytest.mark.parametrize(
    ("options", "message"),
    [
        (["fires"], "no source domain 'fires'. Did you mean FIRE. It has FIRE, FRAGILE OBJECT"),
        (["--lang", "et"], "is for 'en', not 'et'"),
        (["--variant", "best"], "has no variant 'best'"),
        (["--output", "page.tsv"], "End the name page.tsv in .html"),
    ],
)
def test_mappings_says_what_is_wrong(stored, run_cli, options, message):
    with pytest.raises(SystemExit, match=message):
        run_cli("mappings", *options, "--model", stored)


def test_a_reader_can_browse_the_page_and_text_stays_text(stored, run_cli, tmp_path, monkeypatch):
    monkeypatch.syspath_prepend(Path(__file__).parents[1] / "analysis")
    from test_report_page import open_in_chromium

    examples = stored / "default-examples.tsv"
    examples.write_text(examples.read_text().replace(" her anger.", MARKUP))
    page = tmp_path / "page.html"
    run_cli("mappings", "fire", "--model", stored, "--output", page)
    assert not re.search(r"https?:|<link", page.read_text("utf-8"))
    page.write_text(page.read_text("utf-8") + READER, "utf-8")

    seen = json.loads(html.unescape(re.search("<pre>(.*)</pre>", open_in_chromium(page))[1]))

    assert seen["all"] == ["FEELING IS FIRE", "HOPE IS FRAGILE OBJECT"]
    assert seen["first"] == seen["target"] == seen["all"][:1]
    assert seen["searched"] == seen["all"][1:]
    assert seen["example"].endswith(f"kindled{MARKUP}")
    assert seen["harm"] == ["Conceptual metaphors", 0]


def test_domains_have_the_explainers_names_where_there_is_one():
    assert verb_of(pipeline(), "attack", "argument")[2] == "ARGUMENT"
    lexicon = read_lexicon(ModelFolder.from_disk(shipped_model("et", "hgfc")))
    assert {shared_name("source", name, "et") for name in lexicon.sources} <= set(SOURCES)
    assert shared_name("target", "COAST", "en") == "COAST"
