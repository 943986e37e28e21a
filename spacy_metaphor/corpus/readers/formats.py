"""Which reader takes which type of file. Each imports its library only when it is used."""

from .documents import Reader
from .markup import read_docx, read_html, read_markdown
from .pdf import read_pdf
from .subtitles import read_subtitles
from .tables import read_json, read_json_lines, read_rows
from .tei import read_tei
from .texts import read_text
from .treebanks import read_conllu, read_doc_bin
from .vertical import read_vertical

READERS: dict[str, Reader] = {
    **dict.fromkeys([".txt", ".text", ""], read_text),
    ".docx": read_docx,
    ".pdf": read_pdf,
    **dict.fromkeys([".html", ".htm", ".xhtml"], read_html),
    **dict.fromkeys([".md", ".markdown"], read_markdown),
    **dict.fromkeys([".csv", ".tsv", ".xlsx"], read_rows),
    ".json": read_json,
    **dict.fromkeys([".jsonl", ".ndjson"], read_json_lines),
    **dict.fromkeys([".srt", ".vtt"], read_subtitles),
    **dict.fromkeys([".xml", ".tei"], read_tei),
    **dict.fromkeys([".vrt", ".vert"], read_vertical),
    ".conllu": read_conllu,
    ".spacy": read_doc_bin,
}
ARCHIVE = ".zip"
FILE_TYPES = (*filter(None, READERS), ARCHIVE)
