"""Corpora, ROUGE and its uncertainty."""
