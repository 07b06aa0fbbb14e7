#!/usr/bin/env bash
# A check of one node in a few seconds, for a Slurm prolog or for NHC. It runs squall-accept on each
# GPU in turn, or once on all the cores. If that fails, it prints one line and exits with 1.
# Its arguments go to squall-accept, as in `--baseline /etc/slurm/squall-baseline.json`.
#   SQUALL_ACCEPT   the program (the one that was installed with this script)
#   SQUALL_GPUS     how many GPUs the node must have (0, for a CPU build)
#   SQUALL_REPORTS  the folder that keeps the report of the last failure (/var/log/squall)
set -u
export PATH=${PATH:+$PATH:}/usr/bin:/bin # A prolog has none.
accept=${SQUALL_ACCEPT:-$(dirname "$(readlink -f "$0")")/../../../bin/squall-accept}
gpus=${SQUALL_GPUS:-0}
reports=${SQUALL_REPORTS:-/var/log/squall}

# With the job's variables, MPI would take this process for one of the job's ranks.
unset "${!SLURM_@}" "${!PMI@}" CUDA_VISIBLE_DEVICES ROCR_VISIBLE_DEVICES
work=$(mktemp -d) && cd "$work" || exit 1
trap 'rm -rf "$work"' EXIT
export HOME=${HOME:-$work}

for ((device = 0; device < (gpus > 0 ? gpus : 1); device++)); do
  timeout --kill-after 10 300 "$accept" --kokkos-device-id=$device --watchdog 60 --quiet \
    --report report.json "$@" >output 2>&1 && continue
  status=$?
  mkdir -p "$reports" && cp report.json "$reports/$(hostname).json"
  grep -v '^squall-accept: warning' output | grep -m 1 '^squall-accept: ' | tr -s ' ' | grep . ||
    echo "squall-accept: it ended with status $status on device $device"
  exit 1
done
