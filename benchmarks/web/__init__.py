"""Benchmarks of the web door."""
