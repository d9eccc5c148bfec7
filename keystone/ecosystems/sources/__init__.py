"""Reading tests from source files, one parser per language."""
