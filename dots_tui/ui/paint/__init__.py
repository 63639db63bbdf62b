"""Colours, text and the canvas that every screen is painted on."""
