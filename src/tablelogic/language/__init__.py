"""The language of forms: its tree, parser, operators and types."""
