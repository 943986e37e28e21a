import openpyxl
import pytest

from spacy_metaphor.errors import MetaphorError


@pytest.fixture
def corpus(write, tmp_path):
    for name in ("austen/Emma.txt", "dickens/007.txt"):
        write(f"corpus/{name}", "Text.")
    return tmp_path / "corpus"


def years(found):
    return [document.meta.get("year") for document in found]


@pytest.mark.parametrize(
    "sheet",
    [
        "file,year\nausten/Emma.txt,1815\ndickens/007.txt,1850\n",
        "My novels\n\nID;Year\r\n7.0;1850\r\n;\r\n EMMA ;1815\r\n",
        "id,path,year\n7,C:\\corpus\\austen\\emma.TXT,1815\n8,.\\dickens\\007,1850\n",
        "Novels\nyear\tnovel\n1815\temma.docx\n1850\t007.txt\n",
    ],
)
def test_a_sheet_is_joined_however_it_names_the_files(read, write, corpus, sheet):
    found, errors, notices = read(corpus, metadata=write("about.csv", sheet.encode("utf-8-sig")))
    assert (years(found), errors, notices) == (["1815", "1850"], [], [])
    assert found[0].meta["file"] == "austen/Emma.txt"


def test_a_sheet_in_the_folder_is_taken_and_strays_are_named(read, corpus):
    book = openpyxl.Workbook()
    for row in (["Novels"], ["File", "Year"], ["emma", 1815], ["persuasion", 1817]):
        book.active.append(row)
    book.save(corpus / "Metadata.xlsx")
    found, errors, (files, rows) = read(corpus)
    assert (years(found), errors) == (["1815", None], [])
    assert "no row: dickens/007.txt" in files and "'persuasion'" in rows


def test_rows_that_disagree_are_not_chosen_between(read, write, corpus):
    sheet = write("about.csv", "file,year\nemma,1815\nemma,1816\n007,1850\n")
    found, _, [notice] = read(corpus, metadata=sheet)
    assert years(found) == [None, "1850"] and "several different rows" in notice


def test_rows_of_a_table_are_joined_by_id(read, write):
    table = write("a.csv", "id,text\nA1,One.\nA2,Two.\n")
    assert years(read(table, metadata=write("b.csv", "id,year\na2,2\na1,1\n"))[0]) == ["1", "2"]
    with pytest.raises(MetaphorError, match="no column that holds the documents' ids"):
        read(table, metadata=write("b.csv", "id,year\nb,3\n"))
