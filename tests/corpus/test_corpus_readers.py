import bz2
import datetime
import gzip
import json
import lzma

import openpyxl
import pytest
from hypothesis import given
from hypothesis import strategies as st

from spacy_metaphor.corpus.readers import collection, texts
from spacy_metaphor.storage import decoding
from spacy_metaphor.storage.decoding import open_decoded

CLEAN = 'speaker,text\nJüri,"Šokk sõi säästud, kõik.\nTeine rida."\nMari,Aeg lendab.\n'
EXPECTED = [
    ("Šokk sõi säästud, kõik.\nTeine rida.", {"speaker": "Jüri"}),
    ("Aeg lendab.", {"speaker": "Mari"}),
]
SEMICOLONS = CLEAN.replace("r,t", "r;t").replace("i,", "i;")
VARIANTS = {
    "clean.csv": CLEAN.encode(),
    "semicolons.csv": SEMICOLONS.encode(),
    "excel_hint.csv": f"sep=;\n{SEMICOLONS}".encode(),
    "unicode_text.tsv": SEMICOLONS.replace(";", "\t").encode("utf-16"),
    "mark.csv": CLEAN.encode("utf-8-sig"),
    "big_endian.csv": f"\ufeff{CLEAN}".encode("utf-16-be"),
    "baltic.csv": CLEAN.replace("\n", "\r\n").encode("cp1257"),
    "mac.csv": CLEAN.replace("\n", "\r").encode(),
    "header_case.CSV": CLEAN.replace("speaker,text", " Speaker ,TEXT").encode(),
    "spaced.csv": CLEAN.replace("r,t", "r, t").replace("i,", "i, ").encode(),
    "title.csv": f"Speeches, 2023\n,\n{CLEAN},\n\n".encode(),
    "empty_column.csv": CLEAN.replace("text", "text,").replace("lendab.", "lendab.,").encode(),
    "packed.csv.gz": gzip.compress(CLEAN.encode()),
    "packed.csv.bz2": bz2.compress(CLEAN.encode("cp1257")),
    "packed.csv.xz": lzma.compress(CLEAN.encode("utf-16")),
    "lines.jsonl": "\r\n\r\n".join(
        json.dumps({"Text": text, "meta": meta}) for text, meta in EXPECTED
    ).encode("utf-8-sig"),
}


@pytest.mark.parametrize("name", VARIANTS)
def test_a_variant_reads_like_the_clean_file(read, write, tmp_path, name):
    found, errors, _ = read(write(name, VARIANTS[name]), lang="et")
    assert [(document.text, document.meta) for document in found] == [
        (text, meta | {"file": name}) for text, meta in EXPECTED
    ]
    assert [document.doc_id for document in found] == [f"{name}:1", f"{name}:2"]
    assert not errors


@pytest.mark.parametrize(
    "lang, code_page, text",
    [
        *[
            ("et", "cp1257", text)
            for text in ("Tänu sõbrale", "„Šokk sõi säästud ära,“ ütles žürii esimees.")
        ],
        *[("pl", "cp1250", text) for text in ("Łódka", "Śmiech i łzy są wciąż z nami.")],
        *[("en", "cp1252", text) for text in ("It’s five o’clock, and the café is shut.", "a", "")],
    ],
)
def test_short_files_decode_right(write, tmp_path, lang, code_page, text):
    for encoding in (code_page, "utf-8", "utf-8-sig", "utf-16"):
        with open_decoded(write("a.txt", text.encode(encoding)), lang, None) as file:
            assert file.read() == text, encoding


@given(st.integers(0, 40), st.text("aõš😀\n", min_size=1), st.sampled_from(["utf-8", "utf-16"]))
def test_a_block_may_end_anywhere(tmp_path_factory, plain, text, encoding):
    text = "a" * plain + text
    path = tmp_path_factory.getbasetemp() / "blocks.txt"
    path.write_bytes(text.encode(encoding))
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(decoding, "_BLOCK_BYTES", 8)
        with open_decoded(path, "et", None) as file:
            assert file.read() == text


def test_the_encoding_can_be_named(read, write, tmp_path):
    path = write("a.txt", "śą".encode("iso-8859-2"))
    assert read(path, lang="pl", encoding="iso-8859-2")[0][0].text == "śą"
    assert "--encoding" in read(path, lang="pl", encoding="utf-8")[1][0]


def test_a_workbook_reads_like_its_csv(read, write, tmp_path):
    book = openpyxl.Workbook()
    book.active.append(["Notes on the data"])
    for title in ("Data", "Copy"):
        sheet = book.create_sheet(title)
        for row in (["Title"], [], ["Date", "Year", "Text"], []):
            sheet.append(row)
        sheet.append([datetime.datetime(2023, 5, 15), 2023.0, "One_x000D_\ntwo"])
    book.save(tmp_path / "a.xlsx")
    [document], [error], _ = read(tmp_path / "a.xlsx")
    assert (document.text, document.meta) == (
        "One\ntwo",
        {"date": "2023-05-15", "year": "2023", "file": "a.xlsx"},
    )
    assert "sheet 'Copy', row 3: only one sheet is read" in error


@pytest.mark.parametrize(
    "name, content, cells",
    [
        (
            "one.csv",
            'text\nOne, two; three\n"Four, ""five"""\n',
            ["One, two; three", 'Four, "five"'],
        ),
        ("bare.tsv", 'id\ttext\n1\t"Go," he said\n2\t"Open\n', ['"Go," he said', '"Open']),
        ("long.csv", f"id,text\n1,{'word ' * 40_000}\n", ["word " * 40_000]),
    ],
    ids=["one column", "no quoting", "long cell"],
)
def test_cells_are_kept_whole(read, write, tmp_path, name, content, cells):
    found, errors, _ = read(write(name, content))
    assert ([document.text for document in found], errors) == (cells, [])


@pytest.mark.parametrize(
    "name, bad_line, cause",
    [
        ("a.csv", "2,one, two", "the header has 2 cells and this row 3"),
        ("a.csv", "2", "the header has 2 cells and this row 1"),
        ("a.csv", '2,"never closed', "quotation mark"),
        ("a.csv", "2,nu\0ll", "null characters"),
        ("a.jsonl", '{"text": ', "not JSON"),
        ("a.jsonl", "[1]", "not a JSON object"),
        ("a.jsonl", '{"body": "x"}', "--text-column"),
        ("a.jsonl", '{"text": ["x"]}', "not a string"),
        ("a.jsonl", '{"text": "\\ud83d"}', "half a character"),
    ],
)
def test_a_bad_row_is_named_and_the_others_are_kept(read, write, tmp_path, name, bad_line, cause):
    first, last = (
        ("n,text\n1,a", '3,"b"') if name == "a.csv" else ('\n{"text":"a"}', '{"text":"b"}')
    )
    found, [error], _ = read(write(name, f"{first}\n{bad_line}\n{last}\n"))
    assert [(d.doc_id, d.text) for d in found] == [(f"{name}:1", "a"), (f"{name}:3", "b")]
    assert f"{name}, line 3: " in error and cause in error


@pytest.mark.parametrize(
    "name, content, cause",
    [
        ("a.csv", "speaker,speech\nAnn,Hello\n", "--text-column"),
        ("a.xlsx", "not a workbook", "xlsx workbook"),
        ("a.spacy", "not Docs", "not a .spacy file"),
        ("a.txt.gz", gzip.compress(b"cut short")[:-9], "cannot be read"),
        ("a.txt.xz", "not packed", "cannot be read"),
        ("a.doc", "old", "not of a type"),
        ("a.docx", "PK", "not a whole .docx"),
        ("a.pdf", "%PDF", "as a PDF"),
        ("a.zip", "PK", "whole .zip"),
        ("a.srt", "Words", "not subtitles"),
        ("a.xml", "<TEI><text>", "not well-formed"),
        ("a.xml", "<rss/>", "not TEI"),
        ("a.json", "[" * 5000, "not JSON"),
        ("a.txt", "no mark".encode("utf-16-le"), "utf-16-le"),
        ("absent.txt", None, "No such file"),
    ],
)
def test_a_bad_file_is_named_and_the_others_are_kept(read, write, tmp_path, name, content, cause):
    bad = tmp_path / name if content is None else write(name, content)
    found, [error], _ = read(bad, write("good.txt", "Fine."))
    assert [document.doc_id for document in found] == ["good.txt"]
    assert name in error and cause in error


def test_a_folder_gives_each_visible_file_once(read, write, tmp_path):
    for name in ("b/1.txt", "a/1.txt", ".git/2.txt", "~$open.xlsx", "cover.png"):
        write(name, "Text.")
    found, errors, [notice] = read(tmp_path, tmp_path / "a" / "1.txt")
    assert [(d.doc_id, d.meta["folder"]) for d in found] == [("a/1.txt", "a"), ("b/1.txt", "b")]
    assert not errors and "cover.png" in notice


def test_ids_come_from_a_column_and_are_unique(read, write, tmp_path):
    path = write("a.csv", "ID,Key,Body\nx,k,1\nx,l,2\nx#2,m,3\n,n,4\n")
    found, _, [notice] = read(path, text_column="body")
    assert [document.doc_id for document in found] == ["x", "x#2", "x#2#3", "a.csv:4"]
    assert "line 3" in notice
    assert [d.doc_id for d in read(path, text_column="BODY", id_column="key")[0]] == list("klmn")


def test_past_the_limit_a_file_is_divided_and_a_cell_refused(read, write, tmp_path, monkeypatch):
    for module in (texts, collection):
        monkeypatch.setattr(module, "LONGEST_DOCUMENT", 500)
    monkeypatch.setattr(texts, "_SECTION_CHARACTERS", 200)
    text = "This is one of many sentences. " * 50
    found, _, [notice] = read(write("a.txt", text))
    assert "".join(document.text for document in found) == text
    assert all(document.text.startswith("This") for document in found)
    assert found[1].doc_id == "a.txt:2" and "several documents" in notice
    assert "longer than 500" in read(write("a.csv", f"text\n{text}"))[1][0]
