"""Reading a column as years, dates or numbers, and cutting it into periods."""

import re
from collections.abc import Iterator, Sequence
from datetime import date, datetime
from itertools import count
from math import floor, log10
from typing import NamedTuple

import numpy as np
from dateutil.parser import parse, parserinfo

from ..errors import MetaphorError
from .index.documents import NO_VALUE, Groups
from .statistics import FEWEST_UNITS

_MOST_AUTOMATIC_PERIODS = 20
_FEWEST_AUTOMATIC_PERIODS = 4
_MOST_PERIODS = 2000
_NUMBER = re.compile(r"(?:ca?\.? ?)?([-+]?\d+(?:[.,]\d+)?)(?:'?s|\.? ?[ar]\.?|\.|\?)?", re.I)
_PACKED_DATE = re.compile(r"(1\d|20)\d\d(0\d|1[0-2])[0-3]\d")
_SEASON = re.compile(r"(\d{4}) ?(?:[-–/] ?\d{4}|[-–/] ?(?:1[3-9]|[2-9]\d|00))")
_YEAR_LAST = re.compile(r"(\d\d?)([/-])(\d\d?)\2\d{2,4}\b")
_STEP = re.compile(r"(\d*[.,]?\d*) ?([dwmqy]|(?:day|week|month|quarter|year)s?)?")
_UNITS = {
    "d": (1, "day"),
    "w": (7, "day"),
    "m": (1, "month"),
    "q": (3, "month"),
    "y": (12, "month"),
}
_DAYS = {"day": 1, "month": 30.436875}
_MONTHS = (
    "january jan jaanuar jaan styczeń stycznia sty i",
    "february feb veebruar veebr luty lutego lut ii",
    "march mar märts marzec marca iii",
    "april apr aprill kwiecień kwietnia kwi iv",
    "may mai maj maja v",
    "june jun juuni czerwiec czerwca cze vi",
    "july jul juuli lipiec lipca lip vii",
    "august aug sierpień sierpnia sie viii",
    "september sep sept wrzesień września wrz ix",
    "october oct oktoober okt październik października paź x",
    "november nov listopad listopada lis xi",
    "december dec detsember dets grudzień grudnia gru xii",
)


class _DateWords(parserinfo):
    """English, Estonian and Polish."""

    MONTHS = [tuple(names.split()) for names in _MONTHS]  # noqa: RUF012
    JUMP = [*parserinfo.JUMP, "r", "roku", "aasta", "the"]  # noqa: RUF012

    def convertyear(self, year: int, century_specified: bool = False) -> int:
        """A text is from the past."""
        full = super().convertyear(year, century_specified)
        return full - 100 if year < 100 and full > date.today().year else full


class Step(NamedTuple):
    size: float
    # "day" or "month" for dates, and "" for numbers.
    unit: str


class Periods(NamedTuple):
    # Named by their labels, in order of time.
    groups: Groups
    # Each one's distance from the first in steps, and its ends as `where` takes them.
    places: list[int]
    bounds: list[tuple[str, str]]
    # By document, in steps.
    times: np.ndarray
    step: str


class Timeline:
    """A column's values as numbers, or as the days on which they begin. Others are NaN."""

    def __init__(self, column: str, values: Groups) -> None:
        self.column = column
        self._values = values
        filled = [name for name in values.names if name != NO_VALUE]
        numbers = [_number(name) is not None for name in filled]
        self._is_day_first, self._unsure = _order_of_day_and_month(filled)
        dates = (name for name, is_number in zip(filled, numbers, strict=True) if not is_number)
        self.is_dates = any(map(self._days, dates))
        spans = np.array([self._span(name) or (np.nan,) * 2 for name in values.names], float)
        self.times = spans[values.codes, 0]
        self._precision = float(np.nan_to_num(spans[:, 1] - spans[:, 0]).max()) + 1
        self.unread = [
            name
            for name, start in zip(values.names, spans[:, 0], strict=True)
            if np.isnan(start) and name != NO_VALUE
        ]
        if (2 * len(self.unread) >= len(filled) and len(self.unread) != 1) or np.isnan(spans).all():
            raise MetaphorError(
                f"The column {column!r} does not hold years, dates or numbers: it has "
                f"{(self.unread or [''])[0]!r}. To compare its values, use --by."
            )

    def between(self, first: str, last: str) -> np.ndarray:
        """Which documents lie in the range, its ends included. An empty end is open."""
        is_inside = ~np.isnan(self.times)
        for text, side, compare in ((first, 0, np.greater_equal), (last, 1, np.less_equal)):
            if text and (span := self._span(text)):
                is_inside &= compare(self.times, span[side])
            elif text:
                raise MetaphorError(f"{text!r} is not a value like those of {self.column!r}.")
        if not re.fullmatch(r"(\d{4}(-01-01)?)?\.\.(\d{4}(-12-31)?)?", f"{first}..{last}"):
            self._refuse_if_unsure()
        return is_inside

    def periods(self, step: str | float | None, included: np.ndarray) -> Periods:
        included = included & ~np.isnan(self.times)
        if not included.any():
            raise MetaphorError(f"None of these documents has a value under {self.column!r}.")
        times = self.times[included]
        chosen = self._read_step(str(step)) if step not in (None, "") else self._choose_step(times)
        if chosen.unit == "day" or chosen.size % 12:
            self._refuse_if_unsure()
        numbers, codes = np.unique(_period_numbers(times, chosen), return_inverse=True)
        if len(numbers) > _MOST_PERIODS:
            raise MetaphorError(f"That makes {len(numbers):,} periods. Give a larger --step.")
        by_document = np.full(len(included), -1)
        by_document[included] = codes
        is_whole = bool((times % 1 == 0).all()) and chosen.size % 1 == 0
        described = [_describe_period(int(n), chosen, times, is_whole) for n in numbers]
        is_years = not self.is_dates and is_whole and 1000 <= times.min() <= times.max() < 2200
        return Periods(
            groups=Groups([label for label, _ in described], by_document),
            places=(numbers - numbers[0]).tolist(),
            bounds=[bounds for _, bounds in described],
            times=self.times / (chosen.size * _DAYS.get(chosen.unit, 1)),
            step=_describe_step(Step(12 * chosen.size, "month") if is_years else chosen),
        )

    def _span(self, text: str) -> tuple[float, float] | None:
        if self.is_dates:
            return self._days(text)
        number = _number(text)
        return None if number is None else (number, number)

    def _days(self, text: str) -> tuple[int, int] | None:
        """The first and the last day that the text can mean."""
        try:
            if (year := _number(text)) is not None:
                return date(int(year), 1, 1).toordinal(), date(int(year), 12, 31).toordinal()
            if re.match(r"\d{4}-\d\d-\d\d(?!\d)", text):
                return (date.fromisoformat(text[:10]).toordinal(),) * 2
            is_year_first = bool(re.match(r"\d{4}", text))
            is_day_first = not is_year_first and (self._is_day_first or not _YEAR_LAST.match(text))
            words = _DateWords(dayfirst=is_day_first)
            text = re.sub(r"(?<=\d)\.(?= )| a\.?$", "", text)
            text = re.sub(r"^(\d\d?)\.(\d{4})$", r"\2-\1", text)
            first, last = (
                parse(text, words, default=default, ignoretz=True)
                for default in (datetime(4, 1, 1), datetime(8, 12, 31))
            )
        except (ValueError, OverflowError):
            return None
        return (first.toordinal(), last.toordinal()) if first.year == last.year else None

    def _refuse_if_unsure(self) -> None:
        if self._unsure and self.is_dates:
            raise MetaphorError(
                f"In the column {self.column!r}, {self._unsure!r} may have the day or the month "
                "first. Write the dates as 2024-12-31, or count whole years with --step 1."
            )

    def _read_step(self, text: str) -> Step:
        match = _STEP.fullmatch(text.strip().lower())
        amount = _number("0" + (match[1] or "1")) if match else None
        letter = (match[2] or "y")[0] if match else ""
        if amount and not self.is_dates and letter == "y":
            return Step(amount, "")
        if amount and self.is_dates and (amount * _UNITS[letter][0]) % 1 == 0:
            return Step(amount * _UNITS[letter][0], _UNITS[letter][1])
        choices = "a number of years, or month, quarter, week, day or '6 months'"
        raise MetaphorError(
            f"--step {text} does not suit the column {self.column!r}. "
            f"Give {choices if self.is_dates else 'a number above 0'}."
        )

    def _choose_step(self, times: np.ndarray) -> Step:
        """The shortest that gives few enough periods and, if it can, enough documents in each."""
        shortest = None
        for step in self._round_steps(times):
            numbers, sizes = np.unique(_period_numbers(times, step), return_counts=True)
            if numbers[-1] - numbers[0] < _MOST_AUTOMATIC_PERIODS:
                shortest = shortest or step
                if len(numbers) < _FEWEST_AUTOMATIC_PERIODS:
                    break
                if np.median(sizes) >= FEWEST_UNITS:
                    return step
        assert shortest
        return shortest

    def _round_steps(self, times: np.ndarray) -> Iterator[Step]:
        if self.is_dates and not self._unsure:
            short = Step(1, "day"), Step(7, "day"), *(Step(n, "month") for n in (1, 3, 6))
            yield from (s for s in short if s.size * _DAYS[s.unit] + 1 >= self._precision)
        is_whole = (times % 1 == 0).all()
        for power in count(0 if is_whole else floor(log10(np.ptp(times) or 1)) - 2):
            for size in (10.0**power * factor for factor in (1, 2, 5)):
                yield Step(12 * size, "month") if self.is_dates else Step(size, "")


def _number(text: str) -> float | None:
    """Also of "1990s", "c. 1850", "2004 r." and "1999/2000"."""
    match = _NUMBER.fullmatch(text) or _SEASON.fullmatch(text)
    is_month = re.fullmatch(r"(0\d|1[0-2])\.(19|20)\d\d", text)
    if not match or is_month or _PACKED_DATE.fullmatch(text):
        return None
    return float(re.sub(r"^([12]),(?=\d{3}$)", r"\1", match[1]).replace(",", "."))


def _order_of_day_and_month(values: Sequence[str]) -> tuple[bool, str | None]:
    """Whether dates such as 01/02/2024 have the day first, and if nothing tells, one of them."""
    found = [(int(m[1]), int(m[3]), m[0]) for m in map(_YEAR_LAST.match, values) if m]
    is_day_first, is_month_first = (any(parts[at] > 12 for parts in found) for at in (0, 1))  # type: ignore[operator]
    unsure = (text for first, second, text in found if first != second and max(first, second) <= 12)
    return is_day_first, next(unsure, None) if is_day_first == is_month_first else None


def _period_numbers(times: np.ndarray, step: Step) -> np.ndarray:
    if step.unit == "month":
        days = (times - date(1970, 1, 1).toordinal()).astype(int).astype("datetime64[D]")
        times = days.astype("datetime64[M]").astype(int) + 1970 * 12
    elif step.unit == "day":
        times = times - 1  # So that weeks begin on Monday.
    return np.floor(np.round(times / step.size, 9)).astype(int)


def _describe_period(
    number: int, step: Step, times: np.ndarray, is_whole: bool
) -> tuple[str, tuple[str, str]]:
    """Its label, which claims no years that the corpus lacks, and its bounds."""
    start, stop = number * step.size, (number + 1) * step.size
    if not step.unit:
        if not is_whole:
            return f"{start:.10g}–{stop:.10g}", (f"{start:.10g}", f"{stop - step.size / 1e4:.10g}")
        ends = f"{max(start, times.min()):.0f}", f"{min(stop - 1, times.max()):.0f}"
        return "–".join(dict.fromkeys(ends)), ends
    if step.unit == "day":
        first, last, digits = int(start) + 1, int(stop), 10
    else:
        months = (divmod(max(int(month), 12), 12) for month in (start, stop))
        first, last = (date(min(year, 9999), month + 1, 1).toordinal() for year, month in months)
        last, digits = last - 1, 7 if step.size % 12 else 4
    shown = max(first, int(times.min())), min(last, int(times.max()))
    label = "–".join(dict.fromkeys(str(date.fromordinal(day))[:digits] for day in shown))
    return label, (str(date.fromordinal(max(first, 1))), str(date.fromordinal(last)))


def _describe_step(step: Step) -> str:
    size, unit = step
    for letter, name in (("y", "year"), ("w", "week")):
        if unit == _UNITS[letter][1] and size % _UNITS[letter][0] == 0:
            size, unit = size / _UNITS[letter][0], name
    return f"{size:g} {unit}{'s' if unit and size != 1 else ''}".strip()
