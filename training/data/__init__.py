"""From a corpus to cached examples, batches and word vectors."""
