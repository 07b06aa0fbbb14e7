#!/usr/bin/env bash
# A check of one node in a few seconds, for a Slurm prolog or for NHC. It runs squall-accept on each
# GPU in turn, or once on all the cores. If that fails, it prints one line and exits with 1, for
# which Slurm drains the node. A prolog needs PrologFlags=Alloc, or srun gives up waiting for it.
# Its arguments go to squall-accept, as in `--baseline /etc/slurm/squall-baseline.json`.
#   SQUALL_ACCEPT   the program (the one that was installed with this script)
#   SQUALL_GPUS     how many GPUs the node must have (0, for a CPU build)
#   SQUALL_REPORTS  the folder that keeps the report and the reason of the last failure (/var/log/squall)
set -u
export PATH=${PATH:+$PATH:}/usr/bin:/bin # A prolog has none.
accept=${SQUALL_ACCEPT:-$(dirname "$(readlink -f "$0")")/../../../bin/squall-accept}
gpus=${SQUALL_GPUS:-0}
reports=${SQUALL_REPORTS:-/var/log/squall}

work=$(mktemp -d) && cd "$work" || exit 1
trap 'rm -rf "$work"' EXIT
export HOME=${HOME:-$work}

# check DEVICE FLAG...
check() (
  # With the job's variables, MPI would take this process for one of the job's ranks.
  unset "${!SLURM_@}" "${!PMI@}" CUDA_VISIBLE_DEVICES ROCR_VISIBLE_DEVICES
  export SQUALL_INDEPENDENT=1
  rm -f report.json
  timeout --kill-after 10 300 "$accept" --kokkos-device-id="$1" --watchdog 60 --quiet \
    --report report.json "${@:2}" >output 2>&1
)

# A build for CPUs would pass, however many GPUs it is told of.
has_used_a_gpu() {
  ((gpus == 0)) || grep -q '"bus_id": "[^"]' report.json && return
  echo "squall-accept: SQUALL_GPUS is $gpus, but $accept has used no GPU" >output
  return 1
}

for ((device = 0; device < (gpus > 0 ? gpus : 1); device++)); do
  check $device "$@" && has_used_a_gpu && continue
  status=$?
  reason=$(grep -v '^squall-accept: warning' output | grep -m 1 '^squall-accept: ' | tr -s ' ')
  reason=${reason:-squall-accept: it ended with status $status on device $device}
  printf '%s\n' "$reason"
  # Nobody reads a prolog's output, and it must not call scontrol to give Slurm the reason.
  mkdir -p "$reports" && printf '%s\n' "$reason" >"$reports/$(hostname).txt"
  if [ -e report.json ]; then cp report.json "$reports/$(hostname).json"; fi
  exit 1
done
