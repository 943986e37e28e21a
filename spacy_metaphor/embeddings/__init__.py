"""Static and contextual vectors, shared by the pair methods."""
