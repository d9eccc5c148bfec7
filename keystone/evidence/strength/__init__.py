"""Whether the evidence depends on the change, as pure rules over what mutants did."""
