#!/bin/bash
# SPDX-License-Identifier: GPL-3.0-or-later
# The cost of counting regions and functions, and the time of earview db, earview model and the
# call graph on small and large inputs. Settings: RUNS (in the large inputs), STAGES.
# shellcheck source=common.sh
source "$(dirname "$0")/common.sh"

runs=${RUNS:-100000}
earview=$BUILD/bin/earview

# measure NAME ARGUMENT...: of earview.
measure() {
    local time
    time=$(timed time -f %M -o "$work/peak" "$earview" "${@:2}")
    printf 'command\t%s\t%s\t%s\n' "$1" "$time" "$(cat "$work/peak")"
}

measure_calls() {
    local many=task-clock,page-faults,minor-faults,major-faults,context-switches calls=20000000
    many+=,PERF_COUNT_SW_CPU_CLOCK,PERF_COUNT_SW_PAGE_FAULTS,PERF_COUNT_SW_TASK_CLOCK
    printf 'call\tplain\t%s\n' "$(run "$work/plain" $calls)"
    printf 'call\ta region, no counters\t%s\n' "$(EAR_COUNTERS=none run "$work/regions" $calls)"
    printf 'call\ta region, default counters\t%s\n' "$(run "$work/regions" $calls)"
    printf 'call\ta region, 8 counters\t%s\n' "$(EAR_COUNTERS=$many run "$work/regions" $calls)"
    printf 'call\ta region and a function\t%s\n' "$(run "$work/functions" $calls)"
}

stage_calls() {
    measure_calls
    measure_calls
    printf 'command\t%s\t%s\t0\n' "recording 8,190 paths" "$(timed "$work/functions" tree)"
    mv "$trace" "$work/tree.ear"
    measure "report --by region, 8,190 paths" report --by region "$work/tree.ear"
    measure "report --view calls, as CSV" report --view calls --format csv "$work/tree.ear"
    measure "db add, 8,190 paths" db add "$work/tree.db" "$work/tree.ear"
}

# One real run, with 40 more counters, copied.
stage_db() {
    local number database=$work/runs.db
    for ((number = 0; number < 201; number++)); do
        EAR_OUTPUT=$work/small-$number.ear "$work/regions" 1000 >/dev/null 2>&1
    done
    measure "db add, 200 traces" db add "$database" "$work"/small-{1..200}.ear
    sqlite3 "$database" <<SQL
PRAGMA journal_mode = OFF; PRAGMA synchronous = OFF; BEGIN;
DELETE FROM result; DELETE FROM parameter; DELETE FROM call; DELETE FROM run;
INSERT INTO run SELECT value, value, 'app', 'node', 'probe', '', '', 1 FROM generate_series(1, $runs);
INSERT INTO parameter SELECT id, name, CASE name WHEN 'size' THEN id % 1000 ELSE 1 END
    FROM run CROSS JOIN (SELECT 'size' AS name UNION SELECT 'threads' UNION SELECT 'processes');
INSERT INTO result SELECT id, '', iif(value, 'c' || value, 'runtime_s'),
    iif(value > 1, abs(random() % 1000000), 1000 + id * 7919 % 100000) * iif(value, 1, 1e-3),
    'measured', value > 0 FROM run CROSS JOIN generate_series(0, 40);
COMMIT;
SQL
    measure "db add, to $runs runs" db add "$database" "$work/small-0.ear"
    measure "db show" db show "$database" 1
    measure "db list" db list "$database"
    measure "db export, 40 counters" db export "$database"
    measure "model fit, of that database" model fit "$database"
    measure "db remove" db remove "$database" 1
    rm "$database" "$work"/small-*.ear
}

# measure_model RUNS COUNTERS GROUPS COMMAND...: power from three counters, at four frequencies.
measure_model() {
    awk -v runs="$1" -v counters="$2" -v groups="$3" 'BEGIN {
        printf "group,f,cycles,power"
        for (c = 1; c <= counters; c++) printf ",c%d", c
        for (run = 0; run < runs; run++) {
            f = 1 + int(4 * rand()) / 2
            for (c = 1; c <= counters; c++) count[c] = int(1e6 * exp(2 * rand()))
            printf "\n%d,%g,%d,%g", run % groups, f, 1e7 * (1 + rand()),
                (2 + 1e-6 * (count[1] * f * f + 3 * count[2] + count[3])) * (0.95 + rand() / 10)
            for (c = 1; c <= counters; c++) printf ",%d", count[c]
        }
    }' >"$work/runs.csv"
    local command words
    for command in "${@:4}"; do
        read -ra words <<<"$command"
        measure "model $command, $1 runs, $2 counters" model "${words[@]}" "$work/runs.csv" \
            --target power --group group --frequency f --cycles cycles \
            --counters "$(seq -s, -f c%g "$2")"
    done
    rm "$work/runs.csv"
}

stage_models() {
    measure_model 200 12 40 fit rank "predict --cut c1=20%"
    measure_model 2000 64 60 fit
    measure_model 2000 256 60 fit
    measure_model "$runs" 64 1000 fit rank "predict --cut c1=20%"
}

compile plain -O2 -Wno-unknown-pragmas "$bench/models.c" -o "$work/plain"
compile traced -O2 "$bench/models.c" -o "$work/regions"
compile traced -O2 -fplugin-arg-eartrace-functions='left*,right*,step' "$bench/models.c" \
    -o "$work/functions"
echo "Counters, the database and models"
for stage in ${STAGES:-calls db models}; do
    "stage_$stage"
done | tabulate
