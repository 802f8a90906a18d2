"""Games at the terminal: played by a person, or replayed from the warehouse."""
