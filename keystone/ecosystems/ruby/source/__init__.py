"""RSpec, minitest and Rails tests."""
