"""The one exception that xlgen raises on purpose."""


class XlgenError(ValueError):
    """A wrong call or an unusable file. The message names the cause and the remedy."""
