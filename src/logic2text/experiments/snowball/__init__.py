"""SNOWBALL (Shu et al. 2021): a generator, and an evaluator that ranks its beams, which train each other in rounds."""
