"""Finding a project's commands."""
