"""Reading commands out of AGENTS.md and its like. Nothing here runs them."""
