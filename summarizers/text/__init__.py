"""The one path from text to sentences to tokens, shared by training, evaluation and the app."""
