"""The experiments behind summarizers/results. `catalogue` lists them; each is a function from a `Lab` to tables."""
