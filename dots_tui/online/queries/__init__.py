"""How play between people is stored."""
