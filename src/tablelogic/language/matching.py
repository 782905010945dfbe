"""Keys under which two texts, or two column names, count as equal."""

import unicodedata


def text_key(text: str) -> str:
    """Return a key for comparing texts that ignores case and spacing."""
    folded = text.casefold()
    return "".join((folded if folded.isascii() else unicodedata.normalize("NFKC", folded)).split())


def name_key(name: str) -> str:
    """Return a key for comparing column names that also ignores underscores."""
    return text_key(name.replace("_", ""))
