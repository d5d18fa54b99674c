"""What the pages show. The library analyses; these only place its results."""
