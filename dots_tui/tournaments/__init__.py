"""What players see of tournaments, and can do in them."""
