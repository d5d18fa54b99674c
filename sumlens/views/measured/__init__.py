"""Views of tables measured over a corpus, which the position, benchmarks and corpus pages share."""
