"""Running commands, and reading per-test results and coverage from test runners."""
