#!/usr/bin/env bash
# Builds the module's wheel, installs it outside the checkout, and tests it there.
# Usage: wheel.sh PYTHON [pip's options], where PYTHON has scikit-build-core, nanobind and NumPy.
set -euo pipefail

python=$1
here=$(cd "$(dirname "$0")" && pwd)
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
cd "$work"

"$python" -m pip wheel --quiet --no-build-isolation --no-deps "${@:2}" "$here/../../examples/python"
"$python" -m pip install --quiet --root-user-action ignore --no-deps --target installed clarica-*.whl
PYTHONPATH=installed "$python" "$here/test_module.py"
