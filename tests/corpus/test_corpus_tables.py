import csv

import openpyxl
import pytest
from hypothesis import given
from hypothesis import strategies as st

from spacy_metaphor.corpus.writers.concordance import concordance_header, context
from spacy_metaphor.storage import spreadsheets
from spacy_metaphor.storage.spreadsheets import read_table, write_table

FORMULAS = ["=1+1", "+A1", "-A1", "@SUM(A1)", " =1", "\t=1"]


def test_no_csv_cell_is_a_formula(tmp_path):
    write_table(tmp_path / "a.csv", ["=head"], [[cell] for cell in [*FORMULAS, "-5", -5]])
    assert (tmp_path / "a.csv").read_bytes().startswith(b"\xef\xbb\xbf")
    with (tmp_path / "a.csv").open(encoding="utf-8-sig", newline="") as file:
        cells = [cell for [cell] in csv.reader(file)]
    assert cells == [*(f"'{cell}" for cell in ["=head", *FORMULAS]), "-5", "-5"]


def test_no_formula_appears_where_excel_splits_at_semicolons(tmp_path):
    write_table(tmp_path / "a.csv", ["n", "text"], [[1, "a;=1+1;b\n@A1; - c"]])
    assert "a;'=1+1;b\n'@A1; - c" in (tmp_path / "a.csv").read_text("utf-8")


def test_xlsx_text_is_text_and_numbers_are_numbers(tmp_path):
    write_table(tmp_path / "a.xlsx", ["=head"], [[*FORMULAS, "#N/A", "bell\x07", 0.5]])
    header, row = openpyxl.load_workbook(tmp_path / "a.xlsx").active.rows
    assert [cell.value for cell in row] == [*FORMULAS, "#N/A", "bell\ufffd", 0.5]
    assert {cell.data_type for cell in (header[0], *row[:-1])} == {"s"}


def test_rows_beyond_a_sheet_go_on_to_the_next(tmp_path, monkeypatch):
    monkeypatch.setattr(spreadsheets, "_SHEET_ROWS", 3)
    write_table(tmp_path / "a.xlsx", ["n"], [[1], [2], [3], [4]])
    sheets = [[n for (n,) in sheet.values] for sheet in openpyxl.load_workbook(tmp_path / "a.xlsx")]
    assert sheets == [["n", 1, 2], ["n", 3, 4]]


def test_a_failed_write_spares_the_earlier_table(tmp_path):
    path = tmp_path / "a.csv"
    path.write_text("earlier")
    with pytest.raises(ZeroDivisionError):
        write_table(path, ["n"], ([1 / n] for n in (1, 0)))
    assert path.read_text() == "earlier" and list(tmp_path.iterdir()) == [path]


@given(st.lists(st.text('a õ😀,;\t\n"=-1'), max_size=5), st.sampled_from([".csv", ".xlsx"]))
def test_what_is_written_is_read_back(tmp_path_factory, cells, suffix):
    path = tmp_path_factory.getbasetemp() / f"round{suffix}"
    write_table(path, ["n", "text"], enumerate(cells))
    found = [row.cells["text"] for row in read_table(path, ["text"])]
    assert [cell.replace("'", "") for cell in found] == cells  # Less what disarms formulas.


def test_metadata_does_not_take_over_our_columns():
    assert concordance_header(["score", "year"])[-2:] == ["score_2", "year"]


def test_context_is_whole_words_on_one_line():
    text = "first second\nthird WORD, fourth fifth"
    assert context(text, 19, 23, width=15) == ("second third", ", fourth fifth")
    assert context(text, 19, 23, width=10) == ("third", ", fourth")
