"""Readers that turn labelled data into gold `Doc`s."""
