"""The errors a user can cause and mend. The command line prints their message and exits with 2."""

__all__ = ["ConfigError", "DataError", "ModelError", "ServerError", "TfateError"]


class TfateError(Exception):
    """A mistake in what tfate was given. The message says where it is and what to do."""


class ConfigError(TfateError):
    """A config file, an override or a flag is wrong."""


class DataError(TfateError):
    """A data, vector or parse file is missing, unreadable or inconsistent."""


class ModelError(TfateError):
    """A model is missing, damaged, or of a format that this release cannot read."""


class ServerError(TfateError):
    """A model server is out of reach, too slow, or refused a request."""
