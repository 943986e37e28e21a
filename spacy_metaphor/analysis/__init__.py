"""What a linguist does with `annotate`'s results: count them, read them and check them."""

from .report import Report, make_report, open_study

__all__ = ["Report", "make_report", "open_study"]
