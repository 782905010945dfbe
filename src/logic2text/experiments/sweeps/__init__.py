"""Grids of training runs: `plan` reads one, `runs` carries it out, and `table` reports it, for any `Task`."""
