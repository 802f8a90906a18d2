"""Runs `main()` of every `bench_*.py` here, or of those named: `make bench ONLY="cfr scale"`.

One whose name begins with `long_` runs only when it is named.
"""

import sys
from importlib import import_module
from pathlib import Path

import measuring

names = sorted(
    file.stem.removeprefix("bench_") for file in Path(__file__).parent.glob("bench_*.py")
)
for name in sys.argv[1:] or [name for name in names if not name.startswith("long_")]:
    print(f"\n{name}")
    import_module(f"bench_{name}").main()
sys.exit(f"Missed: {'; '.join(measuring.missed)}" if measuring.missed else 0)
