"""What `keystone hook` answers to a coding agent."""
