# Runs `hone run` and prints the program's output on one line with "hit" or "miss".
hone=$1
shift
output=$("$hone" run --report=report.json "$@") || exit
if grep -q '"cachedUnits": 0' report.json; then echo "$output miss"; else echo "$output hit"; fi
