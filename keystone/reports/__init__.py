"""Pure rendering of results as text, Markdown, HTML and machine formats."""
