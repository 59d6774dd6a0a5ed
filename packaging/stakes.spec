# PyInstaller's recipe for the app. It carries any cloudflared that is on PATH as it is built.

import pkgutil
import shutil
import sys
from importlib.metadata import version

from PyInstaller.utils.hooks import collect_data_files, collect_submodules, copy_metadata

ICON = "../src/stakes/web/static/icons/512.png"
cloudflared = shutil.which("cloudflared")
print(f"The app carries {cloudflared}" if cloudflared else "The app carries no cloudflared.")

found = Analysis(
    ["app.py"],
    # Commands and games are loaded by name.
    hiddenimports=[
        *collect_submodules("stakes", lambda name: "testing" not in name),
        *collect_submodules("loky"),
        # What compiled modules import is out of PyInstaller's sight.
        *collect_submodules("chardet"),
        *collect_submodules("tomli"),
        *(module.name for module in pkgutil.iter_modules() if module.name.endswith("__mypyc")),
    ],
    datas=[
        *collect_data_files("stakes"),
        *collect_data_files("chardet"),
        *collect_data_files("anyascii"),
        *copy_metadata("stakes", recursive=True),
    ],
    binaries=[(cloudflared, "programs")] if cloudflared else [],
    excludes=["dask", "distributed", "hypothesis", "numpy", "pandas", "pytest", "tkinter"],
)
program = EXE(
    PYZ(found.pure),
    found.scripts,
    [("X utf8", None, "OPTION")],
    exclude_binaries=True,
    name="Stakes",
    console=False,
    icon=None if sys.platform == "linux" else ICON,
)
folder = COLLECT(program, found.binaries, found.datas, name="Stakes")
BUNDLE(
    folder,
    name="Stakes.app",
    icon=ICON,
    version=version("stakes"),
    # It has no window of its own, so it takes no place in the Dock.
    info_plist={"LSUIElement": True},
)
