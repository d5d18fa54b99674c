"""A reader for each kind of file that is not plain text. Each has read(content, name)."""
