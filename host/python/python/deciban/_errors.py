"""The exceptions, other than OSError for a file or a port."""


class Error(ValueError):
    """A value or some data were refused. The message names the argument."""

    __module__ = "deciban"


class ArgumentError(Error, TypeError):
    """An argument is unknown, missing or of the wrong type, or does not go with another."""

    __module__ = "deciban"
