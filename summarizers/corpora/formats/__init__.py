"""The formats that corpora come in, each read as rows."""
