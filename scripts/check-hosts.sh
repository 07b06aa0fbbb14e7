#!/usr/bin/env bash
# Runs Squall over TCP on four hosts that are network namespaces, on two joined switches that have
# no way out. Needs root, Open MPI 4 and build/release.
#   no argument   checks that the weather digest is that of a single rank
#   --throttle    checks that squall-accept passes four equal hosts, names one whose link has half
#                 the speed, and tells a slow pair from that. With a contract, it must also fail the
#                 right clause if all links are slow, or the one between the switches.
#   --explain     checks that squall-report explain blames the halos for a run over slow links
# The last two depend on timing, so CI omits them.
set -euo pipefail
# shellcheck source=scripts/lib/setup.sh
source "$(dirname "$0")/lib/setup.sh"
[ "$(id -u)" = 0 ] || die "network namespaces need root"
[[ $* =~ ^(--throttle|--explain)?$ ]] || die "this takes --throttle, --explain or nothing"
if is_debian; then apt_install iproute2; fi
bin=$SQUALL_ROOT/build/release/bin
space=squall-$$
hosts=(1 2 3 4)
work=$(mktemp -d)
cd "$work"
finish() {
  for name in switch "${hosts[@]}"; do ip netns delete "$space-$name" 2>/dev/null || true; done
  rm -rf "$work"
}
trap finish EXIT

if ! ip netns add "$space-switch"; then
  [ $# = 0 ] || die "this machine does not allow network namespaces"
  say "The check across hosts is skipped: this machine does not allow network namespaces"
  exit
fi
ip -n "$space-switch" link add trunk0 type veth peer name trunk1
for side in 0 1; do
  ip -n "$space-switch" link add "bridge$side" up type bridge
  ip -n "$space-switch" link set "trunk$side" master "bridge$side" up
done
for n in "${hosts[@]}"; do
  ip netns add "$space-$n"
  ip -n "$space-$n" link add eth0 type veth peer name "port$n" netns "$space-switch"
  ip -n "$space-switch" link set "port$n" master "bridge$(((n - 1) / 2))" up
  ip -n "$space-$n" address add "10.77.0.$n/24" dev eth0
  ip -n "$space-$n" link set eth0 up
  ip -n "$space-$n" link set lo up
done

# It stands in for ssh: `enter ADDRESS COMMAND` runs the command on that host.
cat >enter <<SCRIPT
#!/bin/sh
n=\${1##*.}
shift
exec ip netns exec $space-\$n unshare --uts sh -c "hostname node\$n && \$*"
SCRIPT
chmod +x enter

# on_hosts PROGRAM FLAG...: runs it with one rank a host, and leaves its report in report.json.
# Messages go without a handshake. Between ranks that take turns on a core, its answer would queue
# behind the data in the other direction, and halve the speed of a healthy link.
on_hosts() {
  rm -f report.json
  ./enter 1 timeout 600 mpiexec --bind-to none --mca plm_rsh_agent "$work/enter" \
    --mca plm_rsh_no_tree_spawn 1 --mca pml ob1 --mca btl self,tcp --mca mpi_yield_when_idle 1 \
    --mca btl_tcp_eager_limit 16777216 --mca btl_tcp_max_send_size 16777216 \
    -x OMP_NUM_THREADS=1 --host "$(seq -s, -f '10.77.0.%g' 4)" "$bin/$1" "${@:2}" --quiet --report report.json
}

# expect WHAT EXPRESSION: fails unless the Python expression holds for the report r.
expect() {
  python3 -c "import json, sys; r = json.load(open('report.json')); sys.exit(not ($2))" ||
    die "it is not true that $1"
  say "It is true that $1"
}

if [ $# = 0 ]; then
  problem=(--case collision --nx 96 --steps 50)
  "$bin/squall-weather" "${problem[@]}" --quiet --report alone.json
  on_hosts squall-weather "${problem[@]}"
  expect "four hosts give the digest of one rank" \
    "len(r['machine']['hosts']) == 4 and r['digest'] == json.load(open('alone.json'))['digest']"
  exit
fi

# limit HOST RATE: sets the speed of the host's link, in both directions.
limit() {
  local bucket=(tbf rate "$2" burst 256kb latency 50ms)
  tc -n "$space-$1" qdisc replace dev eth0 root "${bucket[@]}"
  tc -n "$space-switch" qdisc replace dev "port$1" root "${bucket[@]}"
}

if [ "$1" = --explain ]; then
  problem=(--case exact-wave --nx 1024 --steps 60)
  on_hosts squall-weather "${problem[@]}"
  mv report.json free.json
  for n in "${hosts[@]}"; do limit "$n" 50mbit; done
  on_hosts squall-weather "${problem[@]}"
  "$bin/squall-report" explain report.json | tee /dev/stderr | grep -c 'main cause is halos' >/dev/null ||
    die "the slow links are not named"
  "$bin/squall-report" explain free.json report.json | tee /dev/stderr | tr '\n' ' ' |
    grep -q 'cause of the difference is halos' || die "the slow links are not named as the difference"
  exit
fi

for n in "${hosts[@]}"; do limit "$n" 1gbit; done
on_hosts squall-accept || true
expect "four equal hosts pass" "r['verdict'] == 'pass'"
"$bin/squall-report" contract report.json --margin 35 --output all.toml
# The hosts take turns on the cores, so only the clauses about links are kept.
sed -n '/^\[links]/,/^$/p' all.toml >links.toml

# misses WHAT CLAUSE...: a run must miss just these clauses, and blame no host.
misses() {
  on_hosts squall-accept --contract links.toml || true
  expect "$1, and no host is blamed" "not r['suspects'] and r['verdict'] == ('slow' if $# > 1 else 'pass') and \
[c['clause'] for c in r['clauses'] if c['result'] != 'met'] == '${*:2}'.split()"
}
misses "the same hosts meet their contract"

for n in "${hosts[@]}"; do limit "$n" 500mbit; done
misses "links that are all at half speed miss it" links.network_gb_per_s links.bisection_gb_per_s
for n in "${hosts[@]}"; do limit "$n" 1gbit; done

# The spine carries one link's worth, where two pairs want to cross.
for side in 0 1; do
  tc -n "$space-switch" qdisc replace dev "trunk$side" root tbf rate 1gbit burst 256kb latency 50ms
done
misses "a thin spine misses the clause about the middle alone" links.bisection_gb_per_s
for side in 0 1; do tc -n "$space-switch" qdisc delete dev "trunk$side" root; done

limit 3 500mbit
on_hosts squall-accept || true
expect "a host at half speed is named alone" \
  "r['verdict'] == 'slow' and [s['host'] for s in r['suspects']] == ['node3'] and not r['doubts']"

# Now only what node3 sends to node4 is slow.
limit 3 1gbit
bursts=(burst 256kb cburst 256kb quantum 60000)
tc -n "$space-3" qdisc replace dev eth0 root handle 1: htb default 1
tc -n "$space-3" class add dev eth0 parent 1: classid 1:1 htb rate 1gbit "${bursts[@]}"
tc -n "$space-3" class add dev eth0 parent 1: classid 1:2 htb rate 500mbit "${bursts[@]}"
tc -n "$space-3" filter add dev eth0 parent 1: protocol ip u32 match ip dst 10.77.0.4 classid 1:2
on_hosts squall-accept || true
expect "a pair at half speed is reported, and neither of its hosts is blamed" \
  "r['verdict'] == 'slow' and not r['suspects'] and [d['ranks'] for d in r['doubts']] == ['2-3']"
