"""`keystone run`: an agent does the work, and Keystone alone checks it and decides."""
