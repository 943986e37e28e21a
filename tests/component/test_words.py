"""Words, sentences, windows and alignment."""

from itertools import pairwise

import numpy as np
import pytest
import spacy
from hypothesis import given
from hypothesis import strategies as st
from spacy.tokens import Doc

from spacy_metaphor.encoder.windows import WINDOW_PIECES, WindowMaker
from spacy_metaphor.errors import MetaphorError
from spacy_metaphor.languages import shipped_model
from spacy_metaphor.text.alignment import align
from spacy_metaphor.text.words import find_sentences, find_words

BLANK = spacy.blank("en")
MAKE_WINDOWS = WindowMaker((shipped_model("en") / "tokenizer.json").read_text("utf-8"))


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("a state-of-the-art idea", ["a", "state-of-the-art", "idea"]),
        ("this—that - other", ["this", "-", "that", "-", "other"]),
        ("pre- and post-war", ["pre-", "and", "post-war"]),
        ("„Tere” 😀 don’t", ['"', "Tere", '"', "do", "n't"]),
    ],
)
def test_words(text, expected):
    assert find_words(BLANK(text)).texts == expected


@pytest.mark.parametrize(
    ("text", "openings"),
    [
        ("Mr. Lee left. He ran!? Why", ["Mr.", "He", "Why"]),
        ('"Why?" she asked. "Go." He went.', ['"', '"', "He"]),
        ("Title\n\nhard\nwrapped line", ["Title", "hard"]),
        ("all lower case. second one", ["all", "second"]),
        ("On 5. mai it rained", ["On"]),
    ],
)
def test_sentences(text, openings):
    words = find_words(BLANK(text))
    assert [words.texts[start] for start, _ in find_sentences(words)] == openings


@given(
    st.lists(st.sampled_from(["a", "The", "zxqjkvw" * 9, ".", "\n\n", '"']), min_size=1),
    st.integers(1, 40),
)
def test_windows_hold_every_word_once(parts, repeats):
    words = find_words(BLANK("go " + " ".join(parts * repeats)))
    windows = MAKE_WINDOWS([words])
    assert 2 < windows.lengths.min() <= windows.lengths.max() <= WINDOW_PIECES
    expected = [piece for text in words.texts for piece in MAKE_WINDOWS.pieces(text)]
    assert windows.ids[windows.in_word].tolist() == expected
    # No word straddles two windows.
    assert set(np.cumsum(windows.lengths - 2)) <= set(np.cumsum(windows.word_lengths))


@given(st.sets(st.integers(1, 19)), st.sets(st.integers(1, 19)), st.data())
def test_alignment_takes_the_highest_overlapping_value(source_cuts, target_cuts, data):
    text = "abcdefghijklmnopqrst"
    source, target = (list(pairwise([0, *sorted(cuts), 20])) for cuts in (source_cuts, target_cuts))
    values = [data.draw(st.sampled_from([np.nan, 0.0, 0.5, 1.0])) for _ in source]
    source_doc, target_doc = (
        Doc(BLANK.vocab, words=[text[start:end] for start, end in ranges])
        for ranges in (source, target)
    )
    expected = [
        np.fmax.reduce(
            [v for v, (low, high) in zip(values, source, strict=True) if low < end and start < high]
        )
        for start, end in target
    ]
    np.testing.assert_array_equal(
        align(np.array(values), source_doc, find_words(target_doc)), expected
    )


def test_different_texts_do_not_align():
    with pytest.raises(MetaphorError, match="texts differ"):
        align(np.zeros(2), BLANK("one text"), find_words(BLANK("another text")))
