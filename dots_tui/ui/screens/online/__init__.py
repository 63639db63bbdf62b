"""The screens of play between people."""
