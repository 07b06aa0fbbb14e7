# shellcheck shell=bash
# run_tool NAME "MODULE..." ARGUMENT...: runs the package squall_tools.NAME with the first Python that is new
# enough and has the modules. It returns only if there is none. The environment stays as it is, since
# squall-job hands it on to the job.
run_tool() {
  local python here
  here=$(dirname "${BASH_SOURCE[0]}")
  for python in ${SQUALL_PYTHON:+"$SQUALL_PYTHON"} python3 "$(<"$here/found-by-cmake")" /usr/bin/python3 \
    python3.{14,13,12,11}; do
    "$python" -c 'import sys, importlib.util as u
sys.exit(sys.version_info < (3, 11) or not all(map(u.find_spec, sys.argv[1].split())))' "$2" 2>/dev/null ||
      continue
    # shellcheck disable=SC2093 # The first that fits ends the search.
    exec "$python" -P -B -c 'import runpy, sys
sys.path.insert(0, sys.argv.pop(1))
runpy.run_module(sys.argv.pop(1), run_name="__main__")' "$here" "squall_tools.$1" "${@:3}"
  done
}

# no_python NAME [WHAT ELSE IT NEEDS]
no_python() {
  echo "squall-$1: Python 3.11 or later${2:+ with $2} was not found; load its module, or set SQUALL_PYTHON" >&2
  exit 1
}
