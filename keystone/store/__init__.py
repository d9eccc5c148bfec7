"""The files under `.keystone/`."""
