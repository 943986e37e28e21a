"""Hierarchical graph factorization clustering: learning conceptual metaphors, and finding them."""
