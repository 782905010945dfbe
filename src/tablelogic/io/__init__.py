"""Users' files and the public corpora, as text and as records."""
