"""The screens for play between people."""
