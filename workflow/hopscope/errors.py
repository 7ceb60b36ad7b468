"""The one exception that users are meant to read."""


class InputError(ValueError):
    """A mistake in the user's files, config or arguments. The message names the cause and the fix."""
