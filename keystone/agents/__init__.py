"""Ways in for coding agents: hooks, MCP and the unattended loop."""
