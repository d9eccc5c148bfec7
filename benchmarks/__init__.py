"""Paired measurements. `make bench` runs them."""
