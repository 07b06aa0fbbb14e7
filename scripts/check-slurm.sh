#!/usr/bin/env bash
# On a Slurm of one node, runs a weather job that has to continue in further jobs, an acceptance job
# that loses a rank, and the node check as a prolog. Needs root, and build/release.
set -euo pipefail
# shellcheck source=scripts/lib/setup.sh
source "$(dirname "$0")/lib/setup.sh"
bin=$SQUALL_ROOT/build/release/bin
install_slurm
# shellcheck source=scripts/lib/slurm.sh
source "$SQUALL_ROOT/scripts/lib/slurm.sh"
start_slurm localhost

# Each job may work for one second, and the problem takes two cores several.
problem=(--nx 400 --steps 2500 --output "my run.nc" --output-every 20)
# The variable would outrank the script's time, and ask for more than the partition allows.
scontrol update PartitionName=all MaxTime=10
SBATCH_TIMELIMIT=600 "$bin/squall-job" --site slurm --nodes 1 --ranks-per-node 2 --account squall --time 1 --margin 59 \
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

# Without Slurm's variables that name the job, Open MPI starts alone, as MPICH would.
timeout 120 srun --mpi=none -n 2 env -u SLURM_JOBID -u SLURM_NODELIST "$bin/squall-squaresum" --n 10 \
  >alone.log 2>&1 && die "two processes that MPI had not joined were left to pass"
[ "$(grep -c 'launcher does not match' alone.log)" = 1 ] || die "a wrong launcher was not reported once"
sbatch --wait --ntasks 2 --wrap "'$bin/squall-squaresum' --n 10" >/dev/null ||
  die "one program cannot run by itself in a batch script"
say "A launcher that does not match is refused, and a program runs by itself in a batch script"

timeout 120 srun --mpi=pmix -n 2 "$bin/squall-accept" --allow-shared --quiet --watchdog 10 \
  --inject die:1 --nodecheck died.txt 2>died.log || true
grep 'HW-FAIL .* rank 1 watchdog' died.txt || die "a rank that died under srun was not named"

# use_prolog FLAG...: from now on, the node check runs with these flags before each job.
use_prolog() {
  rm prolog
  cat >prolog <<SCRIPT
#!/bin/sh
export SQUALL_ACCEPT="$bin/squall-accept" SQUALL_REPORTS="$work/failures"
exec "$SQUALL_ROOT/job_scripts/node-check.sh" $*
SCRIPT
  chmod +x prolog
}
use_prolog
timeout 120 srun --mpi=pmix "$bin/squall-accept" --quiet --report passed.json ||
  die "a job could not run and pass on a healthy node"
# Four GPUs in turn take longer than srun would wait without PrologFlags=Alloc, which is 6 s here.
cat >slow-accept <<SCRIPT
#!/bin/sh
echo "\$1" >>"$work/devices"
echo '{"bus_id": "0000:01:00.0"}' >report.json
sleep 2.5
SCRIPT
chmod +x slow-accept
sed -i "s|SQUALL_ACCEPT=[^ ]*|SQUALL_GPUS=4 SQUALL_ACCEPT=$work/slow-accept|" prolog
timeout 120 srun true || die "a job has failed after a long prolog"
[ "$(sort -u devices | wc -l)" = 4 ] || die "the prolog has not checked four GPUs"
use_prolog --inject flip:0
sbatch --no-requeue --wrap true >/dev/null
is_drained() { sinfo -h -R -o %E | grep Prolog; }
await 120 is_drained
grep 'squall-accept: .*answers' failures/*.txt || die "the prolog has not kept its reason"
say "The prolog let jobs run, and had a faulty node drained"

# The fault is made to look real, since an injected one makes no suspect in a campaign.
sed 's/"injected": true/"injected": false/' failures/*.json >failed.json
"$bin/squall-report" merge passed.json failed.json --nodes 'n[08-11],gpu7' \
  --suspects suspects.txt --untested untested.txt >/dev/null
[ "$(scontrol show hostnames "$(cat suspects.txt)")" = localhost ] || die "the suspect is not listed"
[ "$(scontrol show hostnames "$(cat untested.txt)" | xargs)" = "gpu7 n08 n09 n10 n11" ] ||
  die "Slurm reads the list of untested nodes wrongly"
say "Slurm reads the host lists of squall-report"
