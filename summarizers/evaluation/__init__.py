"""Systems, metrics, per-article records, and the tables made from them."""
