"""CPU seconds for the import and export commands, alone or beside another installation.

Usage: python -m tests.benchmarks.transfer [GAME_COUNT [PATH_TO_OTHER_SCOREPAD]]. It needs Unix.
"""

import json
import os
import resource
import subprocess
import sys
import tempfile
from itertools import islice
from pathlib import Path

from scorepad.serialization.codec import encode_value
from tests.benchmarks.history_games import iter_simulated_games

RUN_COUNT = 3


def measure_command(executable, data_directory, *arguments, output=os.devnull):
    """Return the user and system CPU seconds of one command."""
    before = resource.getrusage(resource.RUSAGE_CHILDREN)
    with Path(output).open("wb") as stdout:
        subprocess.run(
            [executable, *arguments],
            env=os.environ | {"SCOREPAD_DATA": str(data_directory), "PYTHONDONTWRITEBYTECODE": ""},
            stdout=stdout,
            stderr=subprocess.DEVNULL,
            check=True,
        )
    after = resource.getrusage(resource.RUSAGE_CHILDREN)
    return after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime


def measure_installation(executable, games_path):
    """Return the seconds of each step. An installation imports the CSV that it exported."""
    with tempfile.TemporaryDirectory() as directory:
        first, second, csv_path = (Path(directory, name) for name in ("1", "2", "games.csv"))
        return {
            "import, json": measure_command(executable, first, "import", games_path),
            "export, csv": measure_command(
                executable, first, "export", "--format=csv", output=csv_path
            ),
            "import, csv": measure_command(executable, second, "import", csv_path),
            "import again, csv": measure_command(executable, second, "import", csv_path),
        }


def main(game_count="5000", *other_executables):
    executables = [Path(sys.executable).with_name("scorepad"), *other_executables]
    with tempfile.TemporaryDirectory() as directory:
        games_path = Path(directory, "games.json")
        games = islice(iter_simulated_games(), int(game_count))
        games_path.write_text(json.dumps(list(map(encode_value, games))))
        # Interleaved, so that a change in the machine's load affects every installation alike.
        runs = [
            [measure_installation(path, games_path) for path in executables]
            for _ in range(RUN_COUNT)
        ]
    print(f"{game_count} games, least of {RUN_COUNT} runs")
    for step in runs[0][0]:
        ours, *others = (min(run[index][step] for run in runs) for index in range(len(executables)))
        comparisons = "".join(
            f"  other {other:.2f} s, {other / ours:.2f} times" for other in others
        )
        print(f"{step:<18} {ours:.2f} s{comparisons}")


if __name__ == "__main__":
    main(*sys.argv[1:])
