#!/bin/bash
# Uses a build as its users get it: through `cmake --install`, and through the .deb.
# Usage: check_package.sh BUILD-FOLDER
build=$(realpath "$1")
source "$(dirname "$0")/common.sh"

cmake --install "$build" --prefix before-moving
mv before-moving installed
cpack --config "$build/CPackConfig.cmake" -B packages
dpkg-deb --extract packages/hone_*.deb unpacked
dpkg-deb --field packages/hone_*.deb Depends | grep libclang-common-22-dev

for prefix in "$scratch/installed" "$scratch/unpacked/usr"; do
  library=$(find "$prefix" -name libhone.so)
  folder=$(dirname "$library")

  echo "Nothing leads back to the build or the checkout, and only hone_* is exported."
  readelf --dynamic "$library" "$prefix/bin/hone" | cat - "$folder"/{cmake/hone,pkgconfig}/* >paths
  grep --fixed-strings -e "$build" -e "$checkout" -e libLLVM paths && exit 1
  nm --dynamic --defined-only --just-symbols "$library" >exports
  grep --invert-match ^hone_ exports && exit 1
  grep --only-matching --no-filename 'hone_[a-z_]*(' "$prefix"/include/hone/*.h | tr -d '(' |
    grep --invert-match '_callback$' | cat - <(echo hone_start_for_agent) | sort |
    diff - <(sort exports)

  [[ $("$prefix/bin/hone" run "$checkout/tests/package/word_count.cpp") == "to: 2" ]]

  read -ra flags < <(PKG_CONFIG_PATH=$folder/pkgconfig pkg-config --cflags --libs hone)
  for compiler in gcc clang; do
    "$compiler" -std=c99 -Wall -Wextra -Werror hosts/minimal/host.c "${flags[@]}" -o minimal
    [[ $(LD_LIBRARY_PATH=$folder ./minimal hosts/minimal/square.c) == "12 squared is 144" ]]
  done
done

echo "hone_add_plugin builds a plugin that specializes itself, in a project that uses GCC."
CC=gcc cmake -G Ninja -S "$checkout/samples/plugins" -B plugins -DCMAKE_PREFIX_PATH="$scratch/installed"
cmake --build plugins
HONE_TIERING=stress HONE_REPORT=minhash.json sqlite3 :memory: '.load plugins/minhash' \
  "SELECT count(minhash('text ' || value, 3, 20)) FROM generate_series(1, 1000)"
grep --quiet '"specialized"' minhash.json

run_hosts gcc g++ -DCMAKE_PREFIX_PATH="$scratch/unpacked/usr"
run_hosts clang clang++ -DCMAKE_PREFIX_PATH="$scratch/unpacked/usr"
