"""Loading `.keystone/config.toml`. Hooks call this, so the parser loads only if there is a file."""

import os
from pathlib import Path

from keystone.model.config import CONFIG_FILE, Config


def load_config(root: Path) -> Config:
    path = root / CONFIG_FILE
    if not os.path.lexists(path):
        return Config()

    from keystone.store.config_schema import parse_config
    from keystone.text.files import read_text

    return parse_config(read_text(path, CONFIG_FILE))
