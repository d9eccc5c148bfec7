"""Ruby: RSpec and minitest."""
