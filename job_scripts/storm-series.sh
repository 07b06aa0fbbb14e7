#!/usr/bin/env bash
# storm-series.sh NODES,NODES,... FLAG...
# Writes the job scripts of a weak and a strong series of the storm. The flags go to squall-job, and
# must include --site. The first run of each series has 1024 x 1024 x 40 cells of 1 km, which take
# 11 GB. A chilled layer makes it rain in every column, so that all ranks have the same work.
set -euo pipefail
if [ $# -lt 2 ]; then
  echo "usage: storm-series.sh NODES,NODES,... --site SITE [other flags of squall-job]" >&2
  exit 1
fi
nodes=$1
shift
problem=(--nx 1024 --ny 1024 --length 1024000 --width 1024000 --steps 100
  "--bubble=-10,0,0,1400,inf,inf,1400" "--bubble=3,512000,512000,1400,10000,10000,1400")
for series in weak strong; do
  squall-job --name storm "$@" "--$series" "$nodes" -- squall-storm "${problem[@]}"
done
