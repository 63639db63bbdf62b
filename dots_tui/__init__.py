"""Dots and Boxes in a terminal."""

__version__ = "0.3.0"
