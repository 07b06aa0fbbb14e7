#!/usr/bin/env bash
# On a Slurm of three nodes, in a network namespace that has no way out, takes a weak series of the
# suite from squall-job to a plot, and an acceptance sweep to a merged report. Needs root, Open MPI
# and build/release.
set -euo pipefail
# shellcheck source=scripts/lib/setup.sh
source "$(dirname "$0")/lib/setup.sh"
if [ "${1:-}" != --inside ]; then
  install_slurm
  if unshare --net --uts --mount true; then exec unshare --net --mount "$0" --inside; fi
  say "The check of a campaign is skipped: this machine does not allow network namespaces"
  exit
fi
ip link set lo up
ip address add 127.0.0.2/8 dev lo # With 127.0.0.1 alone, the C library resolves no name for Slurm.
export PATH=$SQUALL_ROOT/build/release/bin:$PATH
export OMPI_MCA_pml=ob1 OMPI_MCA_btl=self,tcp OMPI_MCA_btl_tcp_if_include=lo OMPI_MCA_mpi_yield_when_idle=1
# shellcheck source=scripts/lib/slurm.sh
source "$SQUALL_ROOT/scripts/lib/slurm.sh"
# Only this namespace sees these names.
echo "127.0.0.1 localhost $(hostname) n1 n2 n3" >"$work/hosts"
mount --bind "$work/hosts" /etc/hosts
start_slurm n1 n2 n3

squall-job --site slurm --name suite --weak 1,2 --exclude n1 --submit -- squall-suite --repeats 1
await 300 is_idle
[ "$(cat suite-weak-*.out | grep -c '^verdict: pass')" = 2 ] || die "the suite has failed: $(tail suite-weak-*.out)"
squall-plot --scaling suite-weak-{1,2}.json --output scaling.png 2>left-out.log
[[ -s scaling.png && ! -s left-out.log ]] || die "the suite's jobs are not drawn as one series"
squall-report table suite-weak-2.json | grep -q 'n2; n3' || die "a job ran on an excluded node"
say "A weak series of the suite ran to a plot"

# Two jobs of two nodes cover the three. They first have to wait for a job that is on hold.
held=$(sbatch --parsable --hold --wrap true)
squall-job --site slurm --name accept --sweep 'n[1-3]' --nodes 2 --dependency "afterok:$held" --submit -- \
  squall-accept --allow-shared --html accept.html
are_waiting() { [ "$(squeue -h -o %r | grep -c Dependency)" = 2 ]; }
await 30 are_waiting
scontrol release "$held"
await 300 is_idle
squall-report merge accept-sweep-{1,2}.json --nodes 'n[1-4]' --html fleet.html | tee merged.log
grep -qF 'jobs: 2; nodes: 4 (0 suspect, 1 never tested, 3 passed)' merged.log || die "the sweep has missed a node"
[[ -s accept-accept-sweep-1.html && -s accept-accept-sweep-2.html ]] || die "the jobs have shared a page"
say "An acceptance sweep ran to a merged report"
