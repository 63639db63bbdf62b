"""What both doors share: admission, limits, and one visitor's session."""
