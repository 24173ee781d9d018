"""Gives flyrail's glTF and GLB cameras to Khronos's validator, which must find no error and no warning."""

import json
import subprocess

from shared import RAIL, WORK, converted

VALIDATE = """require("gltf-validator").validateBytes(require("fs").readFileSync(process.argv[1]))
    .then(report => console.log(JSON.stringify(report)))"""

for source in [RAIL, "assets/CAMERA.SPL", "assets/cutscene.flyrail"]:
    for name in ["ours.gltf", "ours.glb"]:
        command = ["node", "-e", VALIDATE, converted(source, name)]
        report = json.loads(subprocess.run(command, cwd=WORK, check=True, stdout=subprocess.PIPE).stdout)
        issues = report["issues"]
        found = f"{issues['numErrors']} errors, {issues['numWarnings']} warnings"
        print(f"validator {report['validatorVersion']}, {source} as {name[4:]}: {found}")
        assert issues["numErrors"] + issues["numWarnings"] == 0, issues["messages"]
