"""The fast path: stock `generate`'s beam search with less work, and a runtime for each supported family."""
