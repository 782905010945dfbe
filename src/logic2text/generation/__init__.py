"""Generate sentences: `exact` uses stock `generate`, and `fast` runs the same beam search with less work."""
