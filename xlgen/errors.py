"""The one exception that xlgen raises on purpose."""


class XlgenError(ValueError):
    """A wrong call or an unusable file. The message names the cause and the remedy."""


def require_gensim(purpose: str, alternative: str) -> None:
    """gensim is installed with xlgen only on the versions of Python that it builds on."""
    from importlib.util import find_spec

    if find_spec("gensim") is None:
        raise XlgenError(f"{purpose} needs gensim: `pip install gensim`, on Python 3.13 or older. Or {alternative}.")
