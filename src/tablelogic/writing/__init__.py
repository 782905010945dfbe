"""What turns forms into sentences, and the guard."""
