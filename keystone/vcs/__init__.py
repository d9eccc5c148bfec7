"""What git knows, and the tree fingerprint."""
