"""Sentences to be scored, from any system's output file."""

from pathlib import Path

from tablelogic.errors import InputError
from tablelogic.io import files
from tablelogic.io.objects import MAX_FILE_BYTES, SUFFIXES, field_name, read_objects

_KEYS = ("text", "prediction")


def read_predictions(path: Path, encoding: str | None = None) -> list[str]:
    """One sentence a line; or JSON, JSON Lines or CSV with a `text` or `prediction` field."""
    if path.suffix.lower() not in SUFFIXES:
        # A blank line is an empty prediction, except at the very end.
        return [line.strip() for line in files.read_text(path, encoding, MAX_FILE_BYTES).rstrip().split("\n")]
    predictions = []
    for origin, value in read_objects(path, _KEYS, encoding):
        if isinstance(files.or_raise(value), dict):
            fields = {field_name(name): text for name, text in value.items()}
            value = next((fields[key] for key in _KEYS if key in fields), None)
        if not isinstance(value, str):
            raise InputError(f"{origin}: expected a sentence, or an object with one in 'text' or 'prediction'")
        predictions.append(value.strip())
    return predictions
