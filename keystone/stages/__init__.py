"""One file per stage or job: gather the facts, ask for the verdict, record it."""
