"""python -m tests.models DIR"""

import argparse
from pathlib import Path

from castmark.errors import SetupError
from tests.models import build

parser = argparse.ArgumentParser(
    prog="python -m tests.models", description="Fill a folder with test copies of the models."
)
parser.add_argument("folder", type=Path, metavar="DIR")
folder = parser.parse_args().folder
try:
    print(build(folder))
except (SetupError, OSError) as error:
    parser.exit(1, f"{error}\n")
