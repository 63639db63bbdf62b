"""Tournaments: their list, and the page of each."""
