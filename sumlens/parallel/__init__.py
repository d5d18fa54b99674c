"""One corpus, many processes: this machine's cores, or the ranks that torchrun started."""
