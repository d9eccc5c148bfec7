"""All that Keystone knows of languages and their tools: a folder each, and what they share."""
