"""`python -m keystone`."""

import sys

from keystone.cli.entry import main

sys.exit(main())
