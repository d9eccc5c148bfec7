"""JavaScript test runners."""
