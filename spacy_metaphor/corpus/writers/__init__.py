"""Writing annotated documents."""
