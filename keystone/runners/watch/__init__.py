"""Stand-ins on PATH, for runners that no environment variable can make report.

A shim passes most calls straight to the real program. It runs a test command with the flags
that we need, and leaves a record of its output and exit status that no redirection can hide.
"""
