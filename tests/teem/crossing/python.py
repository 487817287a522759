"""Runs a case through the Python package. It is stored at its stop as a pickle, and then as a checkpoint."""

import json
import pickle
import sys

import teem


def means(options):
    words = options.replace("--", "").split()
    return {name: int(value) if name == "threads" else value for name, value in zip(words[::2], words[1::2])}


job = json.loads(sys.argv[1])
board = job["board"] | job["chance"] | {"seed": int(job["board"]["seed"])}
try:
    simulation = teem.Simulation(**board, **means(job["means"][0]), rules=".")
except ValueError as refusal:
    print(refusal, file=sys.stderr)
    sys.exit(2)
simulation.advance(job["legs"][0])
pickle.loads(pickle.dumps(simulation)).save("run.teem")
simulation = teem.Simulation("run.teem", **means(job["means"][1])).advance(job["legs"][1])
for name in job["outputs"]:
    simulation.save(name)
print(json.dumps({key: getattr(simulation, key) for key in ("rule", "generation", "population", "bounds", "digest")}))
