"""Rust: Cargo and nextest."""
