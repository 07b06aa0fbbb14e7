#!/usr/bin/env bash
# The formatters and linters.
set -euo pipefail
# shellcheck source=scripts/lib/setup.sh
source "$(dirname "$0")/lib/setup.sh"
cd "$SQUALL_ROOT"
install_packages libgtest-dev libgmock-dev
# clang-tidy 22 does not search system headers, and so takes a third of the time of 19.
if is_debian; then
  apt_install clang-format-19 libeigen3-dev shellcheck git
  install_llvm clang-tidy
fi
tidy=$(command -v clang-tidy-22 || echo clang-tidy-19)
provide_python_tools lint-tools ruff==0.8.6 mypy==1.14.1
tools=$SQUALL_CACHE/lint-tools

say "clang-format, shellcheck, ruff and mypy"
git ls-files -z '*.cpp' '*.hpp' '*.h' '*.inl' | xargs -0 clang-format-19 --dry-run --Werror
git ls-files -z '*.sh' .ci/run 'tools/squall-*' | xargs -0 shellcheck -x
"$tools/bin/ruff" check --quiet
"$tools/bin/ruff" format --quiet --check
"$tools/bin/mypy"

say "clang-tidy"
configure lint
# The files of a target are checked as one unit, so that their common headers are read only once.
# What CMake generates from the headers and the manual is left out.
sed -n 's/^ *"file": "\(.*\)",\?$/\1/p' build/lint/compile_commands.json |
  grep -vE 'verify_interface_header_sets|doc_examples|precompiled' |
  with_huge_pages xargs -d '\n' -n 1 -P "$(job_count)" "$tidy" -p build/lint --quiet \
    --extra-arg=-Wno-unknown-warning-option 2> >(grep -v 'warnings\? generated' >&2)
