"""A page in a real browser."""

import html
import json
import os
import re
import subprocess

CHROMIUM = (
    "chromium --headless --disable-gpu --disable-quic --no-first-run --disable-sync "
    "--disable-background-networking --disable-component-update --allow-file-access-from-files"
)


def probe(folder, markup):
    """The JSON that the markup's script leaves in its `<pre>`."""
    (folder / "probe.html").write_text(markup)
    argv = [*CHROMIUM.split(), f"--user-data-dir={folder / 'profile'}", "--dump-dom"]
    argv += ["--no-sandbox"] * (os.geteuid() == 0) + [(folder / "probe.html").as_uri()]
    dom = subprocess.run(argv, capture_output=True, text=True, check=True, timeout=300).stdout
    return json.loads(html.unescape(re.search(r"<pre>(.*)</pre>", dom)[1]))
