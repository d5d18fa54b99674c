"""The Attention and Decoders pages: why a model picked what it did."""
