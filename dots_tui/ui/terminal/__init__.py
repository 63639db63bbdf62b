"""Both directions of a terminal's protocol, the same locally and over SSH."""
