"""The search, compiled with Numba. docs/solver.md explains each reduction."""
