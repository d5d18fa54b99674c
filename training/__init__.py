"""Build checkpoints from corpora."""
