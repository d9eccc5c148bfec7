"""`keystone fleet`: many plans, each taken to a pass by the steps of `run`, and then landed."""
