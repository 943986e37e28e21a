"""The app's pages in a real browser."""

import json
from threading import Thread

import pytest
from browser import downloaded
from made_up_results import read_rows, record, write_results
from playwright.sync_api import expect
from werkzeug.serving import make_server

from spacy_metaphor.app import imports
from spacy_metaphor.app.folder import StudyFolder
from spacy_metaphor.app.server import HOST, Address, make_app

HITS = ".lines .hit"
expect.set_options(timeout=60_000)


@pytest.fixture
def url(study):
    server = make_server(HOST, 0, None, threaded=True)
    address = Address(server.port, "secret")
    server.app = make_app(StudyFolder(study), address)
    Thread(target=server.serve_forever, args=[0.02], daemon=True).start()
    yield str(address)
    server.shutdown()


def test_filters_live_in_the_address_and_drive_everything(page, url):
    page.goto(f"{url}start")
    assert page.url == f"{url}?by=speaker&over=year"
    expect(page.locator(HITS)).to_have_count(15)
    page.fill("[name=about]", "inflation")
    page.keyboard.press("Enter")
    expect(page.locator(HITS)).to_have_count(6)
    page.click("#leading >> text=ECONOMY is WAR")
    for step in (lambda: None, page.reload):
        step()
        expect(page.locator(HITS)).to_have_text(["fight", "enemy"])
        expect(page.locator("#trend figcaption")).to_contain_text("with source WAR")
    page.go_back()
    expect(page.locator(HITS)).to_have_count(6)
    page.click("#rates td >> text=Bo")
    expect(page.locator(HITS)).to_have_text(["cure"])

    page.fill("[name=about]", "inflatoin")
    page.keyboard.press("Enter")
    expect(page.locator("#error")).to_contain_text("Near it: inflation")
    assert page.is_hidden("#tiles")
    page.click("text=Clear all")
    expect(page.locator(HITS)).to_have_count(15)


def test_lines_are_struck_changed_and_added_and_are_on_disk_when_shown(page, url, study, tmp_path):
    def stored():
        corrections = json.loads((study / "corrections.json").read_text("utf-8"))["corrections"]
        return {entry["word"]: (entry["metaphor"], entry["source"]) for entry in corrections}

    page.goto(f"{url}?about=inflation")
    page.click("[aria-label='Not a metaphor: have']")
    expect(page.locator("#tiles dd").first).to_contain_text("5in")
    assert stored() == {"have": (False, None)}
    assert page.evaluate("document.activeElement.ariaLabel") == "Not a metaphor: have"

    page.click(f"{HITS} >> text=cure")
    page.click("#passage-text >> text=curse")
    page.click("text=Mark as a metaphor")
    page.select_option("#editor [data-key=source]", "RELIGION")
    expect(page.locator("#passage-word")).to_contain_text("RELIGION")
    assert stored()["curse"] == (True, "RELIGION")
    page.keyboard.press("Escape")
    expect(page.locator("#matrix tbody")).to_contain_text("RELIGION")
    expect(page.locator("#rates figcaption")).to_contain_text("1 of 6 lines checked")
    lines = read_rows(downloaded(page, "[data-take=csv]", tmp_path))
    assert [line["word"] for line in lines] == ["long", "hard", "fight", "enemy", "cure", "curse"]


def test_a_reviewed_sample_corrects_the_rates(page, url, study):
    text = "Debts *soar *high *today. " * 4
    write_results(study / "results" / "1.jsonl", [record(text + "It *fell.")])
    page.goto(f"{url}review?about=debt")
    page.click("#draw button")
    for number in range(1, 5):
        expect(page.locator("#sentence h2")).to_have_text(f"Sentence {number} of 4")
        page.click("#sentence .prose >> text=soar")
        page.click("#save")
    page.click("text=See the corrected rates")
    expect(page.locator("#tiles")).to_contain_text("Per 100 mentions, corrected100.0")


def test_from_dropped_files_and_the_sample_to_figures(page, url, study, tmp_path, monkeypatch):
    (study / "results" / "1.jsonl").unlink()
    (tmp_path / "short.csv").write_text("text\nPrices soared.\n")
    monkeypatch.setattr(imports, "SAMPLE_CORPUS", tmp_path / "short.csv")
    page.goto(url)
    page.click("text=Use the sample corpus")
    expect(page.locator("#imports")).to_contain_text("Documents: 1")

    text = "Inflation devoured the savings of all those who had worked for them."
    table = f"Party;Remarks\nRed;{text}\nBlue;{text}\nBlue;one;too many\n"
    files = page.evaluate_handle(
        "table => { const files = new DataTransfer();"
        " files.items.add(new File([table], 'kõned.csv')); return files; }",
        table,
    )
    page.dispatch_event("#drop", "drop", {"dataTransfer": files})
    expect(page.locator("[name=lang]")).to_have_value("en")
    expect(page.locator("[name=text_column]")).to_have_value("remarks")
    page.click("text=Find the metaphors")
    expect(page.locator("#imports")).to_contain_text("Left out: kõned.csv, line 4")
    expect(page.locator("#imports")).to_contain_text("Documents: 2")
    page.click("#imports >> text=Explore")
    expect(page.locator("#commonest")).to_contain_text("devour2")
