"""The page's modules in plain Node, for those that need no browser."""

import json
import shutil
import subprocess
from pathlib import Path

from tests.support.programs import skip_or_fail
from tests.support.servers import PATIENCE

PAGE = Path(__file__).parents[2] / "client" / "maze_web"


def run_in_node(modules, function, cases):
    """Call a function on each case. `modules` gives the names to import from each path."""
    if not (node := shutil.which("node")):
        skip_or_fail("Node is not installed, so the page's rules are not tested")
    imports = (
        f"import {{ {names} }} from {json.dumps((PAGE / f'{path}.js').as_uri())};"
        for path, names in modules.items()
    )
    script = f"""{" ".join(imports)}
        import {{ json }} from "node:stream/consumers";
        console.log(JSON.stringify((await json(process.stdin)).map({function})));"""
    done = subprocess.run(
        [node, "--input-type=module", "--eval", script],
        input=json.dumps(cases),
        capture_output=True,
        encoding="utf-8",
        timeout=PATIENCE,
        check=False,
    )
    assert done.returncode == 0, done.stderr
    return json.loads(done.stdout)
