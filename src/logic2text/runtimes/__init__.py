"""The fast path: the same beam search as stock `generate` with less work, and a runtime for each family that has one."""
