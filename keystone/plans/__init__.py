"""Reading plans, specs, contracts and conformance reports."""
