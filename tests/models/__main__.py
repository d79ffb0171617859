"""python -m tests.models DIR"""

import argparse
from pathlib import Path

from castmark.errors import SetupError
from castmark.models.extras import EXTRAS, locate_extra
from tests.models import build

parser = argparse.ArgumentParser(
    prog="python -m tests.models", description="Fill a folder with test copies of the models."
)
parser.add_argument("folder", type=Path, metavar="DIR")
folder = parser.parse_args().folder
try:
    build(folder)
    for role in EXTRAS:
        locate_extra(role, folder)
    print(folder)
except (SetupError, OSError) as error:
    parser.exit(1, f"{error}\n")
