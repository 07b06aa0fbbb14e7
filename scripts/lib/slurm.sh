# shellcheck shell=bash
# A Slurm cluster on loopback, in a scratch folder that goes when the script ends. Needs root.

work=$(mktemp -d)
daemons=()
stop_slurm() {
  scancel --me 2>/dev/null || true
  [ ${#daemons[@]} = 0 ] || kill "${daemons[@]}" 2>/dev/null || true
  wait
  rm -rf "$work"
}
export SLURM_CONF=$work/slurm.conf
trap stop_slurm EXIT

# await SECONDS COMMAND...
await() {
  local deadline=$((SECONDS + $1))
  until "${@:2}" >/dev/null 2>&1; do
    [ $SECONDS -lt $deadline ] || { tail -n 20 ./*.log ./*.out >&2 || true; die "gave up waiting for: ${*:2}"; }
    sleep 0.2
  done
}

is_idle() { [ "$(sinfo -h -o %t)" = idle ] && [ -z "$(squeue -h)" ]; }

# start_slurm NODE...: changes to the scratch folder, in which `prolog` runs before each job.
# A node other than localhost gets a host name of its own, in a namespace.
start_slurm() {
  local node port=$((20000 + $$ % 10000))
  chmod 755 "$work"
  cd "$work" || exit
  cat >slurm.conf <<CONF
ClusterName=squall
SlurmctldHost=localhost(127.0.0.1)
SlurmctldPort=$port
CommunicationParameters=NoCtldInAddrAny,NoInAddrAny
AuthInfo=socket=$work/munge.socket
SlurmUser=root
StateSaveLocation=$work/state
SlurmdSpoolDir=$work/spool-%n
TmpFS=$work/tmp-%n
SlurmctldPidFile=$work/slurmctld.pid
SlurmdPidFile=$work/slurmd-%n.pid
ProctrackType=proctrack/linuxproc
TaskPlugin=task/none
SelectType=select/cons_tres
SchedulerParameters=batch_sched_delay=0,sched_interval=1
SlurmdParameters=config_overrides
Prolog=$work/prolog
PrologFlags=Alloc
MessageTimeout=5
BatchStartTimeout=1
PartitionName=all Nodes=ALL Default=YES
CONF
  for node in "$@"; do
    echo "NodeName=$node NodeAddr=127.0.0.1 Port=$((++port)) CPUs=2" >>slurm.conf
    mkdir "spool-$node" "tmp-$node"
  done
  mkdir state
  ln -s /bin/true prolog
  (umask 077 && head -c 128 /dev/urandom >munge.key)
  munged --foreground --force --key-file=munge.key --socket="$work/munge.socket" \
    --pid-file=munge.pid --seed-file=munge.seed 2>munged.log &
  daemons+=($!)
  await 10 test -S munge.socket
  slurmctld -D 2>slurmctld.log &
  daemons+=($!)
  for node in "$@"; do
    if [ "$node" = localhost ]; then
      slurmd -D -N localhost 2>slurmd.log &
    else
      unshare --uts sh -c "hostname $node && exec slurmd -D -N $node" 2>"$node.log" &
    fi
    daemons+=($!)
  done
  await 60 is_idle
}
