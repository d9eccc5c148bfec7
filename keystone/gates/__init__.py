"""Running a project's checks: the executor that `gate` and `verify` share, and the gates."""
