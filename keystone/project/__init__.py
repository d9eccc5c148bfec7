"""The opened project, and the one executor that `gate` and `verify` share."""
