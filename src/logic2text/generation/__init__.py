"""Records to sentences: `exact` is stock `generate`, and `fast` the same beam search with less work."""
