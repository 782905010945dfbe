"""Forms as SQL, and the database that they run in."""
