"""The published test vectors, and the JavaScript that holds a platform's verifier to them."""

import json

from tests.support.shared import ROOT

FOLDER = ROOT / "vectors"
VECTORS = json.loads((FOLDER / "index.json").read_bytes())
CASES = {
    name: {**vector, "log": (FOLDER / vector["file"]).read_bytes().decode()}
    for name, vector in VECTORS.items()
}
FIRST_FAULTS = """async ([module, cases]) => {
  const { verify } = await import(module);
  const found = {};
  for (const [name, { log, record, ...trust }] of Object.entries(cases)) {
    found[name] = await verify(log, trust).then(
      ({ outcome, problems: [first] }) =>
        first ? [first.check, record && first.version] : [outcome, null],
      (error) => [error.constructor.name.toLowerCase(), null],
    );
  }
  return JSON.stringify(found);
}"""
EXPECTED = {
    name: ["verified", None]
    if each["fails"] in (None, "rules")
    else [each["fails"], each["record"]]
    for name, each in VECTORS.items()
}
"""Of a verifier that runs no rules."""
