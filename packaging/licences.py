"""Prints the licences of all that is compiled into flyrail, for scripts/package.

usage: licences.py TARGET [FILE]...

Each FILE is a further notice, such as that of a C library which is linked in. A text that several crates share is
printed once. It fails if a crate has no text of its own and none of the others has the text of its licence.
"""

import json
import re
import subprocess
import sys
from collections import defaultdict
from pathlib import Path

NOTICE_NAME = re.compile(r"licen[cs]e|copying|copyright|notice|^ofl|^ufl", re.IGNORECASE)
# For each licence, words by which its full text is known.
WORDS_OF = {
    "MIT": "Permission is hereby granted, free of charge",
    "Apache-2.0": "TERMS AND CONDITIONS FOR USE, REPRODUCTION",
    "MPL-2.0": "Mozilla Public License Version 2.0",
    "BSL-1.0": "Boost Software License",
    "CC0-1.0": "CC0 1.0 Universal",
}


def output(*command: str) -> str:
    return subprocess.run(command, check=True, stdout=subprocess.PIPE, text=True).stdout


def notices(folder: Path) -> list[Path]:
    """A crate's own notices, and those of the fonts and the C code that it carries."""
    files = (file for file in folder.rglob("*") if file.is_file() and file.suffix not in (".rs", ".py"))
    return sorted(file for file in files if NOTICE_NAME.search(file.name) or file.match("fonts/*.txt"))


def main() -> None:
    target, *further = sys.argv[1:]
    tree = output("cargo", "tree", "--locked", "--target", target, "--edges=normal,no-proc-macro", "--prefix=none")
    used = {tuple(line.split()[:2]) for line in tree.splitlines()[1:]}
    metadata = json.loads(output("cargo", "metadata", "--locked", "--format-version", "1", "--filter-platform", target))
    crates = [crate for crate in metadata["packages"] if (crate["name"], f"v{crate['version']}") in used]

    print("flyrail contains the Rust standard library (MIT OR Apache-2.0, by the Rust Project Developers)")
    print("and these crates. Their source code is unchanged, and is at the addresses given.")
    print("The texts of their licences follow the list.\n")
    holders: dict[str, list[str]] = defaultdict(list)
    without_text = []
    for crate in sorted(crates, key=lambda crate: crate["name"]):
        name = f"{crate['name']} {crate['version']}"
        print(f"{name}: {crate['license']}; {'; '.join([*crate['authors'], crate['repository'] or ''])}")
        files = notices(Path(crate["manifest_path"]).parent)
        for file in files:
            holders[file.read_text(errors="replace").strip()].append(name)
        if not files:
            without_text.append(crate)
    for file in map(Path, further):
        holders[file.read_text(errors="replace").strip()].append(file.parent.name)

    for crate in without_text:
        choices = [words for licence, words in WORDS_OF.items() if licence in (crate["license"] or "")]
        if not any(words in text for words in choices for text in holders):
            sys.exit(f"There is no text for the licence of {crate['name']}, which is {crate['license']}.")
    for text, names in holders.items():
        print(f"\n{'=' * 80}\n{', '.join(dict.fromkeys(names))}\n{'=' * 80}\n\n{text}")


if __name__ == "__main__":
    main()
