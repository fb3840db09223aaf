# shellcheck shell=bash
# Moves to a scratch folder outside the checkout, with a copy of the sample hosts in it.
set -euo pipefail

checkout=$(realpath "$(dirname "${BASH_SOURCE[0]}")/../..")
scratch=$(mktemp -d)
trap 'if (($?)); then echo "Left $scratch to look at."; else rm -rf "$scratch"; fi' EXIT
cd "$scratch"
cp -r "$checkout/samples/hosts" .
export HONE_CACHE_DIR=$scratch/cache

# run_hosts C-COMPILER C++-COMPILER CMAKE-ARGUMENT...
run_hosts() {
  local folder=hosts-$1
  CC=$1 CXX=$2 cmake -G Ninja -S hosts -B "$folder" "${@:3}"
  cmake --build "$folder"
  ctest --test-dir "$folder" --output-on-failure --no-tests=error
}
