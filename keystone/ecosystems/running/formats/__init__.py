"""The report and coverage files that test tools write, one module for each format."""
