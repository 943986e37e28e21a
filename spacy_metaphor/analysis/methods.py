"""A report in words: what it counted and how, ready for a paper."""

from collections import Counter
from collections.abc import Iterator
from typing import TYPE_CHECKING

import numpy as np

from .. import __version__
from ..languages import profile
from .expressions import EXPRESSION_RULE
from .index.reading import ROLES
from .lines import Status
from .rates import rate_digits
from .settings import Setting
from .study import Study

if TYPE_CHECKING:
    from .report import Report

CITATION = (
    "The spacy_metaphor authors. spacy-metaphor: finding and explaining metaphors in English, "
    f"Estonian and Polish. Version {__version__}. Computer software."
)
INTERVAL_RULE = (
    "Intervals are 95% score intervals for a count, widened for the variation between documents. "
    "A small group or period takes part of that variation from the others."
)
TREND_RULE = (
    "The trend was tested by quasi-Poisson regression, with the documents of one time as one "
    "observation."
)
_NAMED_FORMS = 12


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def describe_total(report: "Report") -> str:
    total, digits = report.total, rate_digits(report.total)
    text = (
        f"{counted(total.metaphors, 'metaphor')} in {counted(total.words, 'word')} and "
        f"{counted(total.documents, 'document')}: "
        f"{_rate(total.per_1000_words, total.low, total.high, '1,000 words', digits)}"
    )
    if total.per_100_mentions is not None:
        bounds = total.mentions_low, total.mentions_high
        text += f", and {_rate(total.per_100_mentions, *bounds, '100 mentions', 1)}"
    return f"{text}."


def describe_corrected(report: "Report") -> str | None:
    total = report.total
    if total.corrected_per_100_mentions is not None:
        bounds = total.corrected_mentions_low, total.corrected_mentions_high
        rate = _rate(total.corrected_per_100_mentions, *bounds, "100 mentions", 1)
    elif total.corrected_per_1000_words is not None:
        bounds = total.corrected_low, total.corrected_high
        rate = _rate(total.corrected_per_1000_words, *bounds, "1,000 words", rate_digits(total))
    else:
        return None
    return f"Corrected for the model's errors: {rate}."


def _rate(rate: float, low: float | None, high: float | None, unit: str, digits: int) -> str:
    interval = "" if low is None else f" (95% interval {low:.{digits}f} to {high:.{digits}f})"
    return f"{rate:.{digits}f} per {unit}{interval}"


def describe_topic(report: "Report") -> str | None:
    if not (topic := report.selection.topic):
        return None
    forms = [f"{form} {count:,}" for form, count in topic.forms.most_common(_NAMED_FORMS)]
    if len(topic.forms) > _NAMED_FORMS:
        forms.append("and rarer forms")
    return f"{topic.describe_rule()} Mentions in the corpus: {', '.join(forms)}."


def describe_checking(report: "Report") -> str:
    statuses = np.bincount(report.study.lines.status[report.selection.matches], minlength=4)
    added, struck = statuses[Status.ADDED], statuses[Status.STRUCK]
    return (
        f"{report.total.checked:,} of {counted(report.total.metaphors, 'line')} checked"
        + (f", {added:,} of them added" if added else "")
        + (f"; {struck:,} more struck out" if struck else "")
        + "."
    )


def write_methods(report: "Report") -> str:
    return " ".join(filter(None, _sentences(report)))


def _sentences(report: "Report") -> Iterator[str | None]:
    index, total = report.study.index, report.total
    languages = " and ".join(profile(lang).name or lang for lang in index.languages)
    yield (
        f"The corpus has {counted(len(index.documents), 'document')} in {languages}, with "
        f"{counted(int(index.documents.words.sum()), 'word')}."
    )
    yield from dict.fromkeys(map(_describe_setting, index.settings))
    yield (
        f"It judged {counted(int(index.documents.judged.sum()), 'word')} and flagged "
        f"{len(index.flags.start):,}."
    )
    if changes := report.study.domains.changes:
        yield f"We set these domains: {'; '.join(changes)}."
    yield from _describe_corrections(report.study)
    selection = report.describe_selection()
    chosen = f"the metaphors {selection}" if selection else "all metaphors"
    yield f"With spacy-metaphor {__version__}, we counted {chosen}."
    yield describe_topic(report)
    yield f"That gave {describe_total(report)}"
    yield f"Of these, {total.checked:,} were checked one by one."
    yield f"They form {counted(total.expressions, 'expression')}. {EXPRESSION_RULE}"
    yield (
        "Rates count each metaphorical word, against all words; mappings count each expression "
        f"once. Words were grouped by {'lemma' if index.uses_lemmas else 'form'}."
    )
    if report.by:
        yield f"We compared {counted(len(report.rates), 'group')} by {' and '.join(report.by)}."
    yield INTERVAL_RULE
    if trend := report.trend:
        periods = trend.periods
        yield (
            f"Over {counted(len(periods.places), 'period')} of {periods.step}, by {trend.column}, "
            f"the rate per {'mention' if total.mentions is not None else 'word'} "
            f"{trend.overall.describe_test(periods.step)}. {TREND_RULE}"
        )
    if report.errors:
        yield report.errors.describe(report.by)
        yield describe_corrected(report)
    elif total.checked < total.metaphors:
        yield "The rates are not corrected for the model's errors."
    else:
        yield "How many metaphors the model missed was not measured."
    yield from report.notices


def _describe_setting(setting: Setting) -> str:
    model = setting.model
    package = f"spacy-metaphor {model.get('package', '(version not recorded)')}"
    helpers = [
        (explainer := setting.describe_explainer()) and f"domains from {explainer}",
        "parser" in model and f"parses from {model['parser']}",
    ]
    using = " and ".join(str(helper) for helper in helpers if helper)
    return f"Metaphors were found by {package}, {setting.describe()}{using and f', with {using}'}."


def _describe_corrections(study: Study) -> Iterator[str]:
    lines = study.lines
    statuses = Counter(lines.status[lines.status != Status.UNCHECKED].tolist())
    is_changed = np.logical_or.reduce([lines.domain[r] != lines.uncorrected[r] for r in ROLES])
    if statuses:
        yield (
            f"On reading lines, we kept {statuses[Status.CHECKED]:,}, struck out "
            f"{statuses[Status.STRUCK]:,}, added {statuses[Status.ADDED]:,}, and changed the "
            f"domains of {(is_changed & (lines.status == Status.CHECKED)).sum():,}."
        )
