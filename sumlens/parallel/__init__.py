"""Process a corpus in parallel, on this machine's cores or on the ranks that torchrun started."""
