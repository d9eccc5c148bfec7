"""`verify`: prepare the case, run it, and record the verdict."""
