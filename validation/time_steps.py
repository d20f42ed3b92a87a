#!/usr/bin/env python3
"""The step that dt = auto takes on each sample, against the longest fixed one that is stable."""

import argparse
import configparser
import csv
import subprocess
import sys
import tempfile
from pathlib import Path

import study

SAMPLES = study.SOURCE / "meshes"
LEAST_SHARE = 0.8
BISECTIONS = 6


def survives(workshop: study.Workshop, sample: str, time: dict[str, object]) -> bool:
    config = SAMPLES / sample / f"{sample}.ini"
    sections = configparser.ConfigParser(interpolation=None)
    sections.read(config)
    changes: study.Changes = {name: None for name in sections if name.startswith("soln-plugin")}
    workshop.configure(
        config, changes | {study.TIME: time, "soln-plugin-dtstats": {"file": "dt.csv"}}
    )
    (workshop.folder / "dt.csv").unlink(missing_ok=True)
    try:
        workshop.call("riffle", "run", config.with_suffix(".msh"), "case.ini", quiet=True)
    except subprocess.CalledProcessError:
        return False
    return True


def time_section(sample: str) -> configparser.SectionProxy:
    sections = configparser.ConfigParser(interpolation=None)
    sections.read(SAMPLES / sample / f"{sample}.ini")
    return sections[study.TIME]


def judge(workshop: study.Workshop, sample: str, scheme: str | None, steps: int) -> bool:
    own = time_section(sample)
    end = min(own.getfloat("tend", 0), steps * own.getfloat("dt", 0))
    time: dict[str, object] = {"tend": end, "scheme": scheme or own.get("scheme", "rk4")}
    if not survives(workshop, sample, time | {"dt": "auto"}):
        print(f"{sample:16}diverges")
        return False
    with (workshop.folder / "dt.csv").open() as table:
        sizes = sorted(float(row["dt"]) for row in csv.DictReader(table))
    usual = sizes[len(sizes) // 2]

    stable, unstable = 0.8 * usual, 2.5 * usual
    for _ in range(BISECTIONS):
        middle = (stable * unstable) ** 0.5
        if survives(workshop, sample, time | {"dt": middle}):
            stable = middle
        else:
            unstable = middle
    print(
        f"{sample:16}{time['scheme']:12}{usual:<12.3g}{stable:<12.3g}{usual / stable:.0%}",
        flush=True,
    )
    # Shock capturing also damps what a step that is too long excites, which blurs the limit.
    return "shock-capturing" in own.parser["solver"] or usual >= LEAST_SHARE * stable


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--build", type=Path, default=study.SOURCE / "build", help="the build tree")
    parser.add_argument("--only", default="*", help="a pattern for the samples' names")
    parser.add_argument("--scheme", help="in place of each sample's own")
    parser.add_argument(
        "--steps", type=int, default=1000, help="the stretch, in the sample's own steps (1000)"
    )
    given = parser.parse_args()
    print(f"{'Sample':16}{'Scheme':12}{'Automatic':12}{'Limit':12}Share")
    with tempfile.TemporaryDirectory() as folder:
        workshop = study.Workshop(given.build, Path(folder))
        names = sorted(path.name for path in SAMPLES.glob(given.only) if path.is_dir())
        names = [name for name in names if time_section(name).get("dt", "auto") != "auto"]
        verdicts = [judge(workshop, name, given.scheme, given.steps) for name in names]
    sys.exit(not all(verdicts))


if __name__ == "__main__":
    main()
