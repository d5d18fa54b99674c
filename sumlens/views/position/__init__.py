"""The position page."""
