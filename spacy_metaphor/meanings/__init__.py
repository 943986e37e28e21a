"""What a model can say of a word's meaning: shared by its training and by `metaphor_explain`."""
