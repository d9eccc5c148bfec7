"""Copies a runner's output to a record and onward, and stores the exit status that ends it.

`tee` would wait for the pipe to close, which a process that a test left running can prevent.
"""

import contextlib
import os
import re
import sys

END = re.compile(rb"\0keystone-exit (\d+)\n")
LONGEST_END = 32


def pass_on(data: bytes) -> None:
    with contextlib.suppress(OSError):  # as after `| head`; the record must still be whole
        while data:
            data = data[os.write(1, data) :]


def main(record: str) -> None:
    held = b""
    with open(f"{record}/output", "wb", buffering=0) as output:
        while chunk := os.read(0, 1 << 16):
            data = held + chunk
            end = END.search(data)
            cut = end.start() if end else data.find(b"\0", -LONGEST_END)
            data, held = (data, b"") if cut < 0 else (data[:cut], data[cut:])
            output.write(data)
            pass_on(data)
            if end:
                with open(f"{record}/status", "wb") as status:
                    status.write(end[1])
                return


if __name__ == "__main__":
    main(sys.argv[1])
