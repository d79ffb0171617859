"""python -m tests.models DIR"""

import argparse
from pathlib import Path

from castmark.errors import SetupError
from tests.models import build

parser = argparse.ArgumentParser(
    prog="python -m tests.models", description="Fill a folder with test copies of the face packs."
)
parser.add_argument("folder", type=Path, metavar="DIR")
try:
    print(build(parser.parse_args().folder))
except (SetupError, OSError) as error:
    parser.exit(1, f"{error}\n")
