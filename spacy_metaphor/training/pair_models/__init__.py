"""Learning the parts of the pair methods' models."""
