#!/usr/bin/env bash
# Starts a one-node Slurm on loopback in a scratch folder, and runs a weather job that has to
# continue in further jobs. Needs root, and build/release. It takes about half a minute.
set -euo pipefail
# shellcheck source=scripts/lib/setup.sh
source "$(dirname "$0")/lib/setup.sh"
[ "$(id -u)" = 0 ] || die "slurmd needs root"
if is_debian; then apt_install slurmctld slurmd slurm-client slurm-wlm-basic-plugins munge; fi
bin=$SQUALL_ROOT/build/release/bin
work=$(mktemp -d)
chmod 755 "$work"
cd "$work"
daemons=()
finish() {
  scancel --me 2>/dev/null || true
  [ ${#daemons[@]} = 0 ] || kill "${daemons[@]}" 2>/dev/null || true
  wait
  rm -rf "$work"
}
export SLURM_CONF=$work/slurm.conf
trap finish EXIT

port=$((20000 + $$ % 10000))
cat >slurm.conf <<CONF
ClusterName=squall
SlurmctldHost=localhost(127.0.0.1)
SlurmctldPort=$port
SlurmdPort=$((port + 1))
CommunicationParameters=NoCtldInAddrAny,NoInAddrAny
AuthInfo=socket=$work/munge.socket
SlurmUser=root
StateSaveLocation=$work/state
SlurmdSpoolDir=$work/spool
SlurmctldPidFile=$work/slurmctld.pid
SlurmdPidFile=$work/slurmd.pid
ProctrackType=proctrack/linuxproc
TaskPlugin=task/none
SelectType=select/cons_tres
SlurmdParameters=config_overrides
NodeName=localhost NodeAddr=127.0.0.1 CPUs=2
PartitionName=all Nodes=ALL Default=YES
CONF
mkdir state spool
(umask 077 && head -c 128 /dev/urandom >munge.key)
munged --foreground --force --key-file=munge.key --socket="$work/munge.socket" \
  --pid-file=munge.pid --seed-file=munge.seed 2>munged.log &
daemons+=($!)

# await SECONDS COMMAND...
await() {
  local deadline=$((SECONDS + $1))
  until "${@:2}" >/dev/null 2>&1; do
    [ $SECONDS -lt $deadline ] || { tail -n 20 ./*.log ./*.out >&2 || true; die "gave up waiting for: ${*:2}"; }
    sleep 0.2
  done
}
await 10 test -S munge.socket
slurmctld -D 2>slurmctld.log &
daemons+=($!)
slurmd -D -N localhost 2>slurmd.log &
daemons+=($!)
is_idle() { [ "$(sinfo -h -o %t)" = idle ]; }
await 60 is_idle

# Each job may work for one second, and the problem takes two cores several.
problem=(--nx 400 --steps 2500 --output "my run.nc" --output-every 20)
"$bin/squall-job" --site slurm --nodes 1 --ranks-per-node 2 --account squall --time 1 --margin 59 \
  --continue "my state.nc" --submit -- squall-weather "${problem[@]}"
has_finished() { grep '"finished": true' "my state.nc.json" && [ -z "$(squeue -h)" ]; }
await 300 has_finished
grep 'stopped on request' squall-1.out || die "the first job did not stop before its time limit"
grep 'tuned kernels' squall-*.out

"$bin/squall-weather" "${problem[@]}" --output whole.nc --report whole.json --quiet
[ "$(grep '"digest":' "my state.nc.json")" = "$(grep '"digest":' whole.json)" ] ||
  die "the continued run ends with another digest than an uninterrupted one"
cmp "my run.nc" whole.nc || die "the continued run wrote another output than an uninterrupted one"
say "The last job ended with the digest and the output of an uninterrupted run"
