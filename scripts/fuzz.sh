#!/usr/bin/env bash
# Fuzzes the Matrix Market reader: scripts/fuzz.sh [SECONDS [FOLDER OF SEEDS]...]
set -euo pipefail
# shellcheck source=scripts/lib/setup.sh
source "$(dirname "$0")/lib/setup.sh"
if is_debian; then apt_install clang-19 libclang-rt-19-dev; fi
root=$SQUALL_ROOT
work=$root/build/fuzz
mkdir -p "$work/corpus"
cp "$root"/inputs/*.mtx "$work/corpus"

OMPI_CXX=clang++-19 MPICH_CXX=clang++-19 mpicxx -std=c++20 -O1 -g -DOMPI_SKIP_MPICXX \
  -fsanitize=fuzzer,address,undefined -fno-sanitize-recover=all -I"$root/common" -I"$root/miniapps" \
  "$root"/tests/miniapps/market_fuzzer.cpp "$root"/miniapps/spmv/{gzip_file,market,market_syntax,matrix,shared_parser,text_file}.cpp \
  "$root"/common/squall/{comm/communicator,comm/detail/duplicate,comm/detail/held_messages,io/files,io/detail/paths,runtime/error,sparse/matrix}.cpp -lz -o "$work/market_fuzzer"
ASAN_OPTIONS=detect_leaks=0 "$work/market_fuzzer" -max_total_time="${1:-60}" -max_len=1000 \
  -artifact_prefix="$work/" "$work/corpus" "${@:2}"
