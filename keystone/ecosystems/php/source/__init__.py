"""PHPUnit and Pest tests."""
