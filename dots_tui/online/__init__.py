"""Play between people. The database decides everything, so any number of processes can share it."""
