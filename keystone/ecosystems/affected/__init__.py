"""The tests that a change may affect: one module for each ecosystem."""
