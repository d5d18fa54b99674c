"""The parts of the app's pages. The library does the analysis, and these modules only display its results."""
