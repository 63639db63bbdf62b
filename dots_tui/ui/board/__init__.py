"""The board, its slots and its cursor."""
