"""Generate sentences, through stock `generate` (`exact`) or the fast path, and choose among them."""
