"""Sweeps, SNOWBALL and sequence classifiers. The rest of the plugin never imports them."""
