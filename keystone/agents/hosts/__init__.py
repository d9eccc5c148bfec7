"""The coding agents that Keystone has hooks for. Every hook loads these, so they stay light."""
