"""The parts of runners' settings that bear on which tests run."""
