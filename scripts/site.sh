#!/usr/bin/env bash
# Builds the manual, the reference of the headers and the course's slides in build/site. A broken
# link or a public name without a comment is an error. With `serve`, it shows them on this machine.
set -euo pipefail
# shellcheck source=scripts/lib/setup.sh
source "$(dirname "$0")/lib/setup.sh"
cd "$SQUALL_ROOT"
[[ $* =~ ^(serve)?$ ]] || die "give serve, or nothing"
provide_mkdocs
exec "$SQUALL_MKDOCS" "${1:-build}"
