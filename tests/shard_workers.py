"""Work for the tests of shards, in a module that a job can import. Files in `folder` steer and record it."""

import time
from functools import partial

FAILING_ITEM = 40


def squarer(folder):
    return partial(_square, folder)


def _square(folder, item):
    if item == FAILING_ITEM:
        if (folder / "fail").exists():
            raise ValueError("this item is bad")
        if (folder / "hang").exists():
            (folder / "hang").rename(folder / "hanging")
            time.sleep(600)
    with (folder / "done").open("a") as record:
        print(item, file=record)
    return item * item
