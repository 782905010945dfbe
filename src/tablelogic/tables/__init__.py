"""Tables: reading them as people save them, and typing their columns."""
