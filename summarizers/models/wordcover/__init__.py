"""wordcover: predict which words a summary will use, then pick the set of sentences with the best expected ROUGE."""
