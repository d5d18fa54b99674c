class InputError(ValueError):
    """Something the caller gave cannot be used. The message is one line that names the cause."""
