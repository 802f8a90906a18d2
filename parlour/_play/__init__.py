"""Games at the terminal: played by a person, or replayed from the warehouse."""

BOTS = ("Ada", "Bram", "Cleo", "Dov", "Edie", "Finn", "Gus", "Hana", "Ivo", "Jude", "Kit", "Lena")
"""What the seats beside a person are called."""
