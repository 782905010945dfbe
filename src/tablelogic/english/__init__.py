"""What the realiser and the checker know about English."""
