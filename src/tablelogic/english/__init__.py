"""What the realiser, the checker and the sampler know about English and about column names."""
