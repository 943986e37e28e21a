"""Files on disk: text, tables, arrays, model folders."""
