"""Benchmarks of the server, through real SSH connections on the loopback address."""
