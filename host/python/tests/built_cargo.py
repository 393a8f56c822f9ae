#!/usr/bin/env python3
"""A cargo for maturin that compiles nothing, and offers the binary in $BUILT_HSC instead.

`cargo test` builds hsc with the features of the whole workspace, so the real cargo would compile
the gateware once more, and replace the binary under the other tests.
"""

import json
import os
import subprocess
import sys

arguments = sys.argv[1:]
if arguments[0] != "rustc":
    os.execvp("cargo", ["cargo", *arguments])

manifest = arguments[arguments.index("--manifest-path") + 1]
query = ["metadata", "--no-deps", "--format-version=1", "--manifest-path", manifest]
packages = json.loads(subprocess.check_output(["cargo", *query]))["packages"]
(package,) = (it for it in packages if os.path.samefile(it["manifest_path"], manifest))
(target,) = (it for it in package["targets"] if it["kind"] == ["bin"])
profile = dict.fromkeys(["debug_assertions", "overflow_checks", "test"], False)
artifact = {
    "reason": "compiler-artifact",
    "package_id": package["id"],
    "manifest_path": package["manifest_path"],
    "target": target,
    "profile": profile | {"opt_level": "1", "debuginfo": 0},
    "features": [],
    "filenames": [os.environ["BUILT_HSC"]],
    "executable": os.environ["BUILT_HSC"],
    "fresh": True,
}
print(json.dumps(artifact))
