"""The operating system: processes, signals and their output."""
