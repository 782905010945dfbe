"""The language of logical forms over tables, free of torch and transformers."""

from tablelogic.errors import FormError, InputError
from tablelogic.forms import Form
from tablelogic.parser import parse

__all__ = ["Form", "FormError", "InputError", "parse"]
