#!/usr/bin/env python3
"""A turbulent channel: resolved at Re_tau 180, or with modelled walls at Re_tau 2000."""

import argparse
import configparser
import os
import shutil
import subprocess
from pathlib import Path

import numpy as np
import study

SAMPLE = study.SOURCE / "meshes/channel"
# In wall units, from Moser, Kim and Mansour (1999).
CENTRE_VELOCITY, BULK_VELOCITY = 18.3, 15.7
SETTLED = 100  # in half-heights over the bulk velocity
BATCHES = 8

RESOLVED: study.Changes = {
    "constants": {"Re": 2800},
    "solver": {"order": 4, "volume-flux": "standard", "subgrid-model": "none"},
    "soln-bcs-wall": {"type": "no-slp-isot-wall"},
}
CELLS = {"resolved": "16,12,14", "modelled": "24,16,18"}
CROWDING = {"resolved": 1.5, "modelled": 0}


def run(workshop: study.Workshop, options: argparse.Namespace) -> None:
    if options.walls not in CELLS:
        raise ValueError(f"--walls must be resolved or modelled, not {options.walls}")
    cells = (options.cells or CELLS[options.walls]).split(",")
    numbers = zip(("nx", "ny", "nz", "crowding"), (*cells, CROWDING[options.walls]), strict=True)
    settings = [word for pair in numbers for word in ("-setnumber", *pair)]
    mesh = workshop.mesh(SAMPLE / "channel.geo", *settings, dims=3)

    changes: study.Changes = {
        study.TIME: {"tend": options.end},
        "soln-plugin-tavg": {
            "tstart": SETTLED,
            "dt-out": options.end - SETTLED,
            "basename": "mean",
        },
        "soln-plugin-writer": None,
    }
    workshop.configure(SAMPLE / "channel.ini", changes)
    if options.walls == "resolved":
        workshop.configure(workshop.folder / "case.ini", RESOLVED)
    for change in options.set.split():
        section, key, value = change.replace("=", "/", 1).split("/", 2)
        workshop.configure(workshop.folder / "case.ini", {section: {key: value}})
    workshop.call("riffle", "run", mesh, "case.ini")
    workshop.call("riffle", "tavg", "profile", mesh, "mean.pyfrs", "profile.csv", "--over", "x,z")


def wall_stress(folder: Path) -> tuple[float, float]:
    """The mean of the force that holds the flow, and its relative standard error by batches."""
    table = study.read_table(folder / "bulk.csv")
    times = table["t"]
    impulse = np.cumsum(np.r_[0, table["fx"][:-1] * np.diff(times)])
    edges = np.linspace(SETTLED, times[-1], BATCHES + 1)
    means = np.diff(np.interp(edges, times, impulse)) / np.diff(edges)
    return means.mean(), means.std(ddof=1) / np.sqrt(BATCHES) / means.mean()


def draw(folder: Path, columns: dict[str, np.ndarray], picture: Path) -> None:
    table = folder / "wall-units.csv"
    rows = np.column_stack(list(columns.values()))
    np.savetxt(table, rows, "%.6g", ",", header=",".join(columns), comments="")
    places = f"{study.SOURCE / 'build'}{os.pathsep}{os.environ['PATH']}"
    panels = ["-y", "u+,Spalding's law", "-y", "u'u'+,v'v'+,w'w'+,u'v'+"]
    program = shutil.which("riffle", path=places) or "riffle"
    subprocess.run([program, "plot", table, picture, "-x", "log10 y+", *panels], check=True)


def spalding_velocity(heights: np.ndarray) -> np.ndarray:
    x = np.linspace(0, 15, 3000)
    height = x / 0.41 + np.exp(-0.41 * 5.2) * (np.expm1(x) - x - x**2 / 2 - x**3 / 6)
    return np.interp(heights, height, x / 0.41)


def plot(folder: Path, picture: Path) -> bool:
    config = configparser.ConfigParser(interpolation=None)
    config.read_string((folder / "case.ini").read_text())
    reynolds = config.getfloat("constants", "Re")
    profile = study.read_table(folder / "profile.csv")
    stress, error = wall_stress(folder)
    density = profile["avg-rho"][[0, -1]].mean()
    friction_velocity = np.sqrt(stress / density)
    re_tau = density * friction_velocity * reynolds
    print(f"Re_tau is {re_tau:.1f}; the wall stress has a standard error of {error:.2%}")

    lower = np.abs(profile["y"] + 0.5) < 0.5 - 1e-6

    def folded(name: str, sign: int = 1) -> np.ndarray:
        return (profile[name] + sign * profile[name][::-1])[lower] / 2

    heights = (1 + profile["y"][lower]) * re_tau
    columns = {
        "log10 y+": np.log10(heights),
        "u+": folded("avg-u") / friction_velocity,
        "Spalding's law": spalding_velocity(heights),
    }
    for a, b in ("uu", "vv", "ww", "uv"):
        product = folded(f"fun-avg-{a}p{b}p", 1 if a == b else -1)
        columns[f"{a}'{b}'+"] = product / friction_velocity**2
    draw(folder, columns, picture)

    if config["soln-bcs-wall"]["type"].startswith("modelled"):
        dean = 0.073 * (2 * reynolds) ** -0.25
        return study.compare("Friction coefficient", 2 * stress, dean, 0.1, "Dean's")
    centre = np.interp(0, profile["y"], profile["avg-u"]) / friction_velocity
    verdicts = [
        study.compare("Centre velocity", centre, CENTRE_VELOCITY, 0.03),
        study.compare("Bulk velocity", 1 / friction_velocity, BULK_VELOCITY, 0.03),
    ]
    return all(verdicts)


if __name__ == "__main__":
    study.main(
        __doc__,
        run,
        plot,
        {
            "walls": ("resolved", "resolved, or modelled"),
            "cells": ("", "along x, y and z with commas between, in place of the study's own"),
            "end": (500.0, f"the last time; averages start at {SETTLED}"),
            "set": ("", "changes to the config, as 'SECTION/KEY=VALUE ...'"),
        },
    )
