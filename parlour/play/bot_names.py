"""The names of the bots that sit beside a person."""

BOTS = ("Ada", "Bram", "Cleo", "Dov", "Edie", "Finn", "Gus", "Hana", "Ivo", "Jude", "Kit", "Lena")
"""What the seats beside a person are called."""
