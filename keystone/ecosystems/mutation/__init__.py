"""Breaking changed lines on purpose: one engine, and a `Syntax` table for each language."""
