"""Dots and Boxes in a terminal."""

__version__ = "0.1.0"
