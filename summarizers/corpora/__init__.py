"""Reading corpora, in every format."""
