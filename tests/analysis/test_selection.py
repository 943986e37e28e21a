"""The filters, the user's own domains, expressions and clusters."""

import pytest
from hypothesis import given
from hypothesis import strategies as st
from made_up_results import SPEECHES, explained, read_rows, record, run, speech, write_results

from spacy_metaphor.analysis import make_report
from spacy_metaphor.analysis.index import columns
from spacy_metaphor.corpus.writers.concordance import concordance_rows
from spacy_metaphor.errors import MetaphorError


@pytest.fixture
def results(tmp_path):
    return write_results(tmp_path / "results.jsonl", SPEECHES)


@pytest.fixture
def report_on(tmp_path):
    return lambda *records, **options: make_report(
        write_results(tmp_path / "own.jsonl", records), **options
    )


def words(report):
    return " ".join(report.data_frames()["concordance"].word)


@pytest.mark.parametrize(
    ("options", "expected"),
    [
        ({"about": "Inflation"}, "have long hard fight enemy cure"),
        ({"about": "inflat*", "window": 2}, "fight cure"),
        ({"about": ["human freedom", "hope"]}, "have tides"),
        ({"source": "war"}, "fight enemy attack battle"),
        ({"source": "war/war"}, "attack battle"),
        ({"source": ["Enemy", "disease"], "target": "money"}, "enemy"),
        ({"min_novelty": 0.6}, "enemy battle tides tides"),
        ({"pos": "adjectives, adv"}, "long hard"),
        ({"ignore": ["have", "t*", "our enemy"], "min_novelty": 0.55}, "battle cure cure"),
        ({"word": "tide"}, "tides tides"),
        ({"word": "tides"}, "tides tides"),
        ({"search": "tides of freedom."}, "rising tides have"),
        ({"search": "NATION'S"}, "cure have"),
        ({"search": "peech"}, "rising tides have"),
        ({"where": ["speaker=bo", "year=..1973"]}, "cure have"),
        ({"where": ["year=1951", "year=1962..1970"]}, "enemy attack battle tides"),
    ],
)
def test_filters(results, options, expected):
    assert words(make_report(results, **options)) == expected


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"about": "inflatoin"}, "Near it: inflation"),
        ({"pos": "nuon"}, "ADJ, NOUN, VERB"),
        ({"min_novelty": 3}, "0 to 1"),
        ({"where": "speaker=Anne"}, "Try Ann"),
        ({"where": "Ann"}, "speaker=Nixon"),
        ({"where": "year=2000.."}, "No document has"),
        ({"step": 5}, "--over"),
        ({"over": "speaker"}, "use --by"),
        ({"domains": "none.csv"}, "no file or folder none.csv"),
    ],
)
def test_a_filter_that_cannot_be_meant_is_refused(results, options, message):
    with pytest.raises(MetaphorError, match=message):
        make_report(results, **options)


def test_results_without_the_detail_cannot_be_filtered_by_it(report_on):
    for options in ({"pos": "verb"}, {"min_novelty": 0.3}):
        with pytest.raises(MetaphorError, match="--explain"):
            report_on(record("It *fell"), **options)


def test_a_topic_gets_rates_for_its_mentions_and_states_its_rule(results, tmp_path, capsys):
    run("report", results, "--about", "inflation", "--by", "speaker", "-o", tmp_path / "a.html")
    rates = {row["group"]: row for row in read_rows(tmp_path / "a-tables" / "rates.csv")}
    assert [rates["Ann"][name] for name in ("mentions", "per_100_mentions")] == ["4", "125.0"]
    assert [row["per_100_mentions"] for row in rates.values()] == ["", "125.0", "100.0"]
    assert "within 7 words of a mention in the same sentence" in capsys.readouterr().out
    assert "mentions" not in make_report(results).data_frames()["rates"]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Inflation, Mr. Speaker, *eats all", "eats"),
        ("Inflation hit the U.S. Economy and *ate it", "ate"),
        ("Inflation is the nation's well-known and sly *thief", "thief"),
        ("Inflation is the nation's well-known and very sly *thief", ""),
        ('"It is inflation." *Storms came', ""),
        ("Inflation\n*Storms ahead", ""),
        ("We know that inflation\nwill *eat the\nsavings of\nAmericans *alive", "eat alive"),
        ("The *inflation of hopes", ""),
        ("Our *inflation-fighting plan", "inflation-fighting"),
    ],
)
def test_what_is_near_a_topic(report_on, text, expected):
    assert words(report_on(record(text), record("*Next one", "2"), about="inflation")) == expected


def test_a_topic_is_found_inflected_and_by_what_a_metaphor_is_said_of(report_on):
    estonian = record("Inflatsiooni *süda. Inflatsioonist *õitseb. Muu *lendab.", lang="et")
    assert words(report_on(estonian, about="inflatsioon")) == "süda õitseb"
    far = record("Prices, as we all have known for very many years, *soared")
    assert words(report_on(far, about="price")) == ""
    assert words(report_on(explained(far, {"soared": ["price"]}, ["argument"]), about="price"))


def test_a_phrase_is_left_out_only_where_it_stands(report_on):
    sejm = record("*Wysoka *Izbo! To *wysoka cena.", lang="pl")
    assert words(report_on(sejm, ignore="wysoka izbo")) == "wysoka"


def test_look_alike_words_are_counted_together(report_on):
    entry = record("It *flooded, *ﬂooded and *Flooded")
    assert [row[:2] for row in report_on(entry).commonest] == [("flooded", 3)]


def test_a_table_merges_moves_and_adds_domains(results, tmp_path):
    table = tmp_path / "domains.csv"
    table.write_text(
        "My domains\n\nDomain;Family;Includes;Words\ncombat;War;FIGHT, war/war;\n"
        "disease;harm;;\nSea;;;tide, flood*\nfinance;;money;\nPolitics;;freedom;\n"
    )
    with pytest.raises(MetaphorError, match=r"line 4: .*'fite'.*FIGHT"):
        bad = tmp_path / "bad.csv"
        bad.write_text(table.read_text().replace("FIGHT", "fite"))
        make_report(results, domains=bad)
    report = make_report(results, domains=table, source=["war", "harm", "sea"])
    assert {(row.source_family, row.source, row.target) for row in report.domains} == {
        ("WAR", "COMBAT", "ECONOMY"),
        ("WAR", "ENEMY", "MONEY"),
        ("HARM", "DISEASE", "ECONOMY"),
        ("SEA", "SEA", "POLITICS"),
    }
    assert "source COMBAT, in the family WAR, including FIGHT" in report.methods


@pytest.mark.parametrize(
    ("text", "uses"),
    [
        ("It is a *long and *hard *fight", ["FIGHT"]),
        ("It is a *long, *hard *fight", ["FIGHT"]),
        ("Debt is a *ticking *time *bomb", ["EXPLOSION"]),
        ("Debt is a *ticking time *bomb", ["EXPLOSION"]),
        ("We *attack the *enemy", ["ENEMY"]),
        ("We *attack *rising prices", ["HEIGHT", "WAR"]),
        ("We *attack debt and *battle on", ["WAR", "WAR"]),
        ("It was *hard\n\n*fight on", ["FIGHT", "MATERIAL"]),
    ],
)
def test_an_expression_is_one_use_and_its_words_still_count(report_on, text, uses):
    report = report_on(speech(text))
    assert [row.source for row in report.domains for _ in range(row.uses)] == uses
    assert (report.total.expressions, report.total.metaphors) == (len(uses), text.count("*"))


def test_clusters_are_of_one_source_and_several_words(report_on):
    scattered = speech("An *enemy. " + "So we go on. " * 10 + "We *attack. A *battle.", "far")
    repeated = speech("A *battle. A *battle. A *battle. We *have it.", "same")
    frames = report_on(*SPEECHES, scattered, repeated).data_frames()
    assert frames["clusters"][["doc_id", "source", "words"]].to_numpy().tolist() == [
        ["speech-2", "WAR", "enemy, attack, battle"]
    ]
    assert frames["concordance"].cluster.count() == 3


@given(st.lists(st.text("ab ż😀\n.’-*", max_size=150), min_size=1, max_size=3))
def test_lines_are_those_that_annotate_writes(tmp_path_factory, texts):
    records = [record(f"*a {text}", str(number)) for number, text in enumerate(texts)]
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(columns, "_BLOCK_CHARACTERS", 7)
        patch.setattr(columns, "_BUFFERED", 5)
        path = write_results(tmp_path_factory.getbasetemp() / "lines.jsonl", records)
        lines = make_report(path).data_frames()["concordance"].iloc[:, :7].to_numpy().tolist()
    assert lines == [row[:7] for entry in records for row in concordance_rows(entry, [])]
