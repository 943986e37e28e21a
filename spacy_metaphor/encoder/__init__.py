"""Running a BERT-style encoder in 8 bits, for the tagger and for contextual vectors."""
