"""Where the built app starts. With no arguments it is `stakes open`, and else `stakes` itself."""

import multiprocessing
import os
import runpy
import sys
from pathlib import Path

_INSTALLED = {
    "darwin": ["/opt/homebrew/bin", "/usr/local/bin", "/Applications/Tailscale.app/Contents/MacOS"],
    "win32": [r"C:\Program Files (x86)\cloudflared", r"C:\Program Files\Tailscale"],
}
"""Where installers put the tunnels' programs. A double-clicked app's PATH may lack these."""


def _prepare_for_other_programs() -> None:
    """Find the cloudflared that came with the app, and keep our libraries from the browser."""
    folders = [str(Path(__file__).parent / "programs"), *os.get_exec_path()]
    folders += _INSTALLED.get(sys.platform, [])
    os.environ["PATH"] = os.pathsep.join(dict.fromkeys(filter(None, folders)))
    if sys.platform == "linux":
        os.environ["LD_LIBRARY_PATH"] = os.environ.pop("LD_LIBRARY_PATH_ORIG", "")
    os.environ["PYINSTALLER_RESET_ENVIRONMENT"] = "1"  # so our own processes set theirs again


def _help_loky(words: list[str]) -> None:
    """Be one of loky's processes, if asked. It starts them as if this were Python."""
    if words[-2:-1] == ["-c"] and words[-1].startswith("from loky."):
        exec(words[-1])
        sys.exit()
    if words[:2] == ["-m", "loky.backend.popen_loky_posix"]:
        sys.argv = words[1:]
        runpy.run_module(words[1], run_name="__main__")
        sys.exit()


if __name__ == "__main__":
    _prepare_for_other_programs()
    multiprocessing.freeze_support()
    _help_loky(sys.argv[1:])

    from stakes.cli import main

    sys.exit(main(sys.argv[1:] or ["open"]))
