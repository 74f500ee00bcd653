"""The errors that a user can act on. Anything else is a fault of ours."""


class InputError(ValueError):
    """The file or the settings cannot be used. The message names the cause and the remedy."""
