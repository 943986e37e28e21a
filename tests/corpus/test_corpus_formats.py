import json

import pytest
from hypothesis import given
from hypothesis import strategies as st
from sample_files import docx, pdf, tei, zipped
from spacy.tokens import Doc
from spacy.vocab import Vocab

from spacy_metaphor.corpus.readers import tables
from spacy_metaphor.corpus.readers.preview import guess_language, list_columns
from spacy_metaphor.text.sentences import GIVEN_SENTENCES

TEXT = "Inflation devoured our savings.\n\nThe café & bar shut."
MARKED_UP = {
    "a.html": """<!DOCTYPE html><html><head><title>News</title><style>p {}</style></head><body>
        <header>Site</header><nav><a href="/">Home</a></nav><p>Inflation <b>d</b>evoured
        <a href="https://example.org">our</a> savings.<sup>1</sup><script>a < b</script>
        <p hidden>Unseen<p>The café &amp; bar shut.<!-- c --><footer>Terms</footer>""",
    "a.md": "---\ntitle: News\n---\n# Inflation *devoured* [our](https://example.org) savings.\n\n"
    "```\ncode\n```\n\n- The café &amp; bar shut.![a picture](a.png)\n",
    "a.xml": tei(
        '<p>Inflation de-\n<lb break="no"/>voured<note>Ate.</note> our\n<pb n="2"/>savings.'
        '<ref target="#n1">1</ref></p><p>The café &amp; <choice><sic>baar</sic><corr>bar</corr>'
        '</choice> shut.</p><div type="notes"><p>A note.</p></div>'
    ),
    "a.srt": "1 \n00:00:01,000 --> 00:00:02,000 \n{\\an8}Inflation\n\n<i>devoured</i>\n\n"
    "2\n00:00:02,000 --> 00:00:03,000\nour savings.\n- [sighs] The café & bar shut.\n",
    "a.vtt": "WEBVTT\n\nNOTE a remark\n\nfirst\n00:01.000 --> 00:02.000 align:start\n"
    "<v Ash>Inflation devoured\n\n00:02.000 --> 00:03.000\nInflation devoured\nour savings.\n\n"
    "00:09.000 --> 00:10.000\nThe café &amp; bar shut.\n",
    "array.json": json.dumps([{"text": TEXT}], indent=2, ensure_ascii=False),
    "wrapped.json": json.dumps({"count": 1, "data": [{"Text": TEXT}]}, indent=2),
}


@pytest.mark.parametrize("name", MARKED_UP)
@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_only_the_running_text_is_read(read, write, name, encoding):
    content = MARKED_UP[name].replace("\n", "\n" if encoding == "utf-8" else "\r\n")
    [document], errors, _ = read(write(name, content.encode(encoding)))
    assert (document.text, document.meta["file"], errors) == (TEXT, name, [])


def test_word_gives_its_text_with_the_changes_accepted(read, write):
    body = (
        "<w:p><w:pPr><w:tabs><w:tab/></w:tabs></w:pPr><w:r><w:t>Inflation de</w:t></w:r>\n"
        "<w:ins><w:r><w:t>voured</w:t><w:tab/></w:r></w:ins><w:del><w:r><w:delText>ate</w:delText>"
        "</w:r></w:del><w:r><w:instrText>HYPERLINK x</w:instrText><w:t>our savings.</w:t></w:r>"
        "</w:p><w:tbl><w:tr><w:tc><w:p><w:r><w:t>The café &amp; bar shut.</w:t></w:r></w:p></w:tc>"
        "</w:tr></w:tbl>"
    )
    assert read(write("a.docx", docx(body)))[0][0].text == TEXT


def test_a_pdf_loses_its_headers_and_page_numbers(read, write):
    first = [(740, "Prices rose and in-"), (726, "flation spread."), (690, "It devoured")]
    pages = [
        [(800, "Annual Report"), *body, (40, f"Page {number} of 2")]
        for number, body in enumerate([first, [(740, "our savings.")]], 1)
    ]
    [document], _, [notice] = read(write("a.pdf", pdf(*pages, [])))
    assert document.text == "Prices rose and in-\nflation spread.\n\nIt devoured\nour savings."
    assert "no text layer: 1 of 3" in notice
    assert "has no text layer" in read(write("scan.pdf", pdf([])))[1][0]


@given(st.lists(st.text('a"\\]},\n😀', max_size=30), max_size=6), st.sampled_from([None, 1]))
def test_a_json_array_is_read_across_blocks(read, tmp_path_factory, texts, indent):
    path = tmp_path_factory.getbasetemp() / "blocks.json"
    path.write_text(json.dumps([{"text": text} for text in texts], indent=indent))
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(tables, "_BLOCK_CHARACTERS", 5)
        found, errors, _ = read(path, check_language=False)
    assert ([document.text for document in found], errors) == (texts, [])


def test_a_cut_json_array_is_reported(read, write):
    [document], [error], _ = read(write("a.json", '[{"text": "One"},\n{"text": "Tw'))
    assert document.text == "One" and "line 2: not JSON" in error


def tokens_of(document):
    doc = Doc(Vocab()).from_bytes(document.tokens)
    assert doc.user_data[GIVEN_SENTENCES]
    return doc


def test_a_speech_has_its_speaker_date_and_parse(read, write):
    write(
        "Corpus-listPerson.xml",
        '<listPerson><person xml:id="ash"><persName><forename>Ann</forename>'
        '<surname>Ash</surname></persName><sex value="F"/></person></listPerson>',
    )
    body = """<head>Sitting</head><u who="#ash" xml:id="u1" ana="#chair"><seg><s xml:id="s">
        <w xml:id="a" lemma="price" msd="UPosTag=NOUN|Number=Plur">Prices</w>
        <w xml:id="b" lemma="soar" msd="UPosTag=VERB" join="right">soared</w>
        <pc xml:id="c" msd="UPosTag=PUNCT">.</pc><linkGrp>
        <link ana="ud-syn:nsubj_pass" target="#b #a"/><link ana="ud-syn:root" target="#s #b"/>
        <link ana="ud-syn:punct" target="#b #c"/></linkGrp></s>
        <vocal><desc>Laughter</desc></vocal></seg></u><u who="#elm"><seg>Hear, hear.</seg></u>"""
    header = '<settingDesc><setting><date when="2020-01-01">1.1.20</date></setting></settingDesc>'
    (first, second), errors, _ = read(write("2020/a.ana.xml", tei(body, header)))
    expected = {"speaker": "ash", "speaker_name": "Ash, Ann", "date": "2020-01-01", "role": "chair"}
    assert first.meta.items() >= expected.items() and not errors
    assert (first.doc_id, first.text, second.text) == ("u1", "Prices soared. ", "Hear, hear.")
    word = tokens_of(first)[0]
    assert (word.lemma_, word.pos_, word.dep_, word.head.i) == ("price", "NOUN", "nsubj:pass", 1)


def test_a_novel_has_its_author_and_sentences(read, write):
    header = (
        "<titleStmt><title>A Tale</title><author>Elm, E. (<date>1800</date>)</author></titleStmt>"
        "<sourceDesc><bibl><date>1990</date></bibl>"
        '<bibl type="firstEdition"><date>1887</date></bibl></sourceDesc>'
    )
    [novel], _, _ = read(write("a.xml", tei("<p><s>We ran</s> <s>and fell.</s></p>", header)))
    expected = {"title": "A Tale", "author": "Elm, E. (1800)", "date": "1887", "file": "a.xml"}
    assert novel.meta == expected
    assert [sentence.text for sentence in tokens_of(novel).sents] == ["We ran", "and fell."]


@pytest.mark.parametrize(
    "layout", ["{0}\t{1}\t{2}", "{0}\t{2}\t{1}", "{0}\t{0}\t{1}-n\t{2}", "{0}\t7\t{2}\t{1}"]
)
def test_a_vertical_file_has_its_columns_in_any_order(read, write, layout):
    rows = [("Prices", "price", "NOUN"), ("soared", "soar", "VERB"), ("&lt;", "&lt;", "SYM")]
    one, two, three = (layout.format(*row) for row in rows)
    text = (
        f'<text id="t" year="1990">\n<s>\n{one}\n</s>\n<s>\n{two}\n<g/>\n{three}\n</s>\n</text>\n'
    )
    (first, _), errors, _ = read(write("a.vrt", (text + text).replace("\n", "\r\n")))
    doc = tokens_of(first)
    assert (first.doc_id, first.meta["year"], errors) == ("t", "1990", [])
    assert [sentence.text for sentence in doc.sents] == ["Prices", "soared<"]
    assert [(token.lemma_, token.pos_) for token in doc[:2]] == [row[1:] for row in rows[:2]]


@pytest.mark.parametrize(
    "content, extension",
    [
        *((MARKED_UP[f"a{end}"], end) for end in (".html", ".xml", ".srt", ".vtt")),
        (MARKED_UP["array.json"], ".json"),
        ("<doc>\n<s>\nWe\twe\nran\trun\n.\t.\n</s>\n", ".vrt"),
    ],
)
def test_another_format_is_not_scored_as_plain_text(read, write, content, extension):
    found, [error], _ = read(write("a.txt", content))
    assert not found and f"ends in {extension}" in error


def test_a_zip_reads_as_its_folder_and_is_named_in_messages(read, write):
    files = {"texts\\ä\\1.txt": "One.", "texts/b/2.txt": "Two.", "texts/b/3.csv": "no,header"}
    path = write("all.zip", zipped(files | {"__MACOSX/._1.txt": "\0", "texts/in.zip": "PK"}))
    found, (nested, table), _ = read(path)
    assert [(d.doc_id, d.text) for d in found] == [("b/2.txt", "Two."), ("ä/1.txt", "One.")]
    assert "archive in an archive" in nested and table.startswith(str(path / "b" / "3.csv"))


ENTITIES = "".join(f'<!ENTITY e{n + 1} "{f"&e{n};" * 10}">' for n in range(9))
PAST_A_LIMIT = {
    "outside.zip": (zipped({"../a.txt": "Out."}), "leads outside"),
    "deep.zip": (zipped({"a/" * 60 + "a.txt": "Deep."}), "folders deep"),
    "swelling.zip": (zipped({"a.txt": " " * 1_000_000}), "would unpack to"),
    "swelling.docx": (docx(" " * 1_000_000), "would unpack to"),
    "deep.xml": (tei("<p>" * 300 + "</p>" * 300), "200 deep"),
    "swelling.xml": (f'<!DOCTYPE TEI [<!ENTITY e0 "ha">{ENTITIES}]><TEI>&e9;</TEI>', "XML"),
}


@pytest.mark.parametrize("name", PAST_A_LIMIT)
def test_a_file_past_a_limit_is_refused(read, write, monkeypatch, name):
    monkeypatch.setattr("spacy_metaphor.storage.archives.HARMLESS_BYTES", 1_000)
    content, cause = PAST_A_LIMIT[name]
    found, [error], _ = read(write(name, content))
    assert not found and cause in error


@pytest.mark.parametrize("doctype", ['[<!ENTITY e SYSTEM "{}">]', 'SYSTEM "{}"'])
def test_xml_takes_in_no_other_file(read, write, doctype):
    other = write("other.dtd", '<!ENTITY e "other">').as_uri()
    found, [error], _ = read(
        write("a.xml", f"<!DOCTYPE TEI {doctype.format(other)}><TEI>&e;</TEI>")
    )
    assert not found and "'e'" in error


def test_a_preview_gives_the_columns_and_the_language(write):
    table = "Mowy\n\nKto;Mowa\nAnna;Inflacja pożarła nasze oszczędności, niestety.\nJan;Tak.\n"
    path = write("a.csv", table.encode("cp1250"))
    assert (list_columns(path), guess_language(path, "mowa")) == (["mowa", "kto"], "pl")
    assert list_columns(write("a.json", '[{"id": "1", "body": "Words"}]')) == ["body", "id"]
    assert (list_columns(write("a.txt", "1 2")), guess_language(path.with_name("a.txt"))) == (
        [],
        None,
    )
