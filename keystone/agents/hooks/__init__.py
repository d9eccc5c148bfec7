"""What `keystone hook` answers to a coding agent.

A hook runs before every tool call, and mostly has nothing to do. Until it knows otherwise it
keeps to `entry`, `event` and `guard`, which import only what `json` and `os` have loaded.
"""
