"""The visual method: word and picture embeddings, fused."""
