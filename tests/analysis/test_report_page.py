"""The page in a real browser."""

import html
import json
import os
import re
import shutil
import subprocess

import pytest
from made_up_results import explained, record, write_results

from spacy_metaphor.analysis import make_report, page

MARKUP = '</script><img src=x onerror="document.title=1"><!--'
# What a reader does, and what they then see.
HANDS = """<script>
const texts = (query) => [...document.querySelectorAll(query)].map((node) => node.textContent);
const choose = (selector, value) => {
  find(selector).value = value;
  find(selector).dispatchEvent(new Event("input", { bubbles: true }));
  return find("#found").textContent;
};
STEPS
seen.title = document.title;
seen.images = document.images.length;
document.body.replaceChildren(element("pre", "", JSON.stringify(seen)));
</script>"""
READER = """
const seen = { groups: texts("#rates tbody th"), all: find("#found").textContent };
const bars = [...document.querySelectorAll(".bar")];
seen.bars = bars.map((bar) => bar.getBoundingClientRect().width);
seen.intervals = texts(".interval").length;
find("#next").click();
seen.next = find("#found").textContent;
seen.searched = choose("#query", "ÕIT");
seen.marked = texts("#concordance mark");
seen.right = texts("#concordance td:nth-child(4)");
choose("#match", "line");
seen.context = choose("#query", "prices soared");
find("#distinctive .word").click();
seen.clicked = [find("#query").value, find("#group").value, find("#found").textContent];
choose("#fewest", "2");
seen.filtered = texts("#rates tbody th");
"""
DOMAIN_READER = """
const matrix = () =>
  [...find("#matrix tbody").rows].map((row) => [...row.cells].map((cell) => cell.textContent));
const seen = { targets: texts("#matrix thead span"), all: matrix() };
seen.freshest = texts("#freshest mark");
choose("#domain-source", "WAR");
choose("#domain-target", "ECONOMY");
choose("#measure", "rate");
seen.who = texts("#mappings tbody tr > *");
choose("#domain-group", "Ann");
seen.own = matrix();
choose("#query", "left over");
find("#matrix .word").click();
seen.line = texts("#concordance mark, #concordance .details span");
choose("#group", "");
choose("#target", "");
choose("#line-order", "novelty");
seen.ordered = texts("#concordance mark");
"""


def open_in_chromium(path):
    names = ("chromium", "chromium-browser", "google-chrome")
    browser = next(filter(None, map(shutil.which, names)), None)
    if browser is None and not os.environ.get("CI"):
        pytest.skip("There is no chromium on PATH")
    assert browser, "CI needs chromium on PATH"
    flags = ["--headless", "--disable-gpu", "--disable-quic", "--no-first-run", "--disable-sync"]
    flags += ["--disable-background-networking", "--disable-component-update"]
    if hasattr(os, "geteuid") and os.geteuid() == 0:
        flags.append("--no-sandbox")
    command = [browser, *flags, f"--user-data-dir={path.parent / 'profile'}", "--dump-dom"]
    done = subprocess.run([*command, path.as_uri()], capture_output=True, check=True, timeout=120)
    return done.stdout.decode()


def read_page(report, path, steps):
    page.write_page(report, path)
    path.write_text(path.read_text("utf-8") + HANDS.replace("STEPS", steps), "utf-8")
    return json.loads(html.unescape(re.search("<pre[^>]*>(.*)</pre>", open_in_chromium(path))[1]))


def test_a_reader_can_compare_search_and_follow_words(tmp_path):
    records = [
        record("Prices *soared. " * 20 + "So they did. " * n, f"a{n}", speaker="Ann")
        for n in range(3)
    ]
    records.append(record(f"😀 Äri *õitseb {MARKUP}" + " ja" * 90, MARKUP, speaker=MARKUP))
    report = make_report(write_results(tmp_path / "results.jsonl", records), by="speaker")

    seen = read_page(report, tmp_path / "report.html", READER)

    assert seen["groups"] == ["Ann", MARKUP]
    other, ann = (rate.per_1000_words for rate in report.rates)
    assert seen["bars"][1] / seen["bars"][0] == pytest.approx(other / ann, rel=0.02)
    assert seen["intervals"] == 1
    assert (seen["all"], seen["next"]) == ("1 to 50 of 61", "51 to 61 of 61")
    assert (seen["searched"], seen["marked"]) == ("1 to 1 of 1", ["õitseb"])
    assert seen["right"][0].startswith(MARKUP)
    assert seen["context"] == "1 to 50 of 60"
    assert seen["clicked"] == ["soared", "Ann", "1 to 50 of 60"]
    assert seen["filtered"] == ["Ann"]
    assert (seen["title"], seen["images"]) == ("Metaphors by speaker", 0)


def test_a_reader_can_find_who_uses_a_mapping_and_read_its_lines(tmp_path):
    answers = {
        "fight": ("oppose", "WAR", "ECONOMY", 0.1),
        "besieged": (MARKUP, "WAR", "ECONOMY", 0.7),
        "ambush": (None, "WAR", None, 0.9),
        "ate": (None, MARKUP, "ECONOMY", None),
    }
    records = [
        record("We *fight debt, which *ate us in an *ambush at night", "a", speaker="Ann"),
        record("Banks are *besieged now", "b", speaker="Bo"),
    ]
    results = write_results(tmp_path / "a.jsonl", [explained(entry, answers) for entry in records])

    seen = read_page(make_report(results, by="speaker"), tmp_path / "report.html", DOMAIN_READER)

    assert seen["targets"] == ["ECONOMY", "(none)"]
    assert seen["all"] == [["WAR", "2", "1"], [MARKUP, "1", ""]]
    assert seen["freshest"] == ["ambush", "besieged", "fight"]
    assert seen["who"] == [
        "Bo",
        "WAR → ECONOMY",
        "1",
        "250.00",
        "Ann",
        "WAR → ECONOMY",
        "1",
        "90.91",
    ]
    assert seen["own"] == [["WAR", "90.91"]]
    assert (
        "; ".join(seen["line"])
        == "fight; paraphrase oppose; source WAR; target ECONOMY; novelty 0.10"
    )
    assert seen["ordered"] == ["ambush", "besieged", "fight"]
    assert (seen["title"], seen["images"]) == ("Metaphors by speaker", 0)


def test_a_page_with_too_many_lines_holds_a_sample_and_says_so(tmp_path, monkeypatch):
    monkeypatch.setattr(page, "MOST_LINES", 5)
    report = make_report(write_results(tmp_path / "results.jsonl", [record("It *fell. " * 9)]))
    page.write_page(report, tmp_path / "report.html")
    text = (tmp_path / "report.html").read_text("utf-8")
    assert "a random 5 of the lines" in text
    assert len(json.loads(re.search('application/json">(.*)</script>', text)[1])["lines"]) == 5
    assert not re.search(r"https?:|src=|<link", text)
