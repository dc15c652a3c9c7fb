/* SPDX-License-Identifier: GPL-3.0-or-later */
/* earview model: fit, rank and predict. */
#include "viewer/model/study.h"
#include "viewer/report/command.h"

#define OPTION(name) (1u << MODEL_##name)
#define FIT_OPTIONS (OPTION(BY) - 1)

static const struct filter_definition options[MODEL_OPTION_COUNT] = {
    [MODEL_TARGET] = {"target", "COL,...", "what to predict, such as runtime_s or cpu_power_w"},
    [MODEL_COUNTERS] = {"counters", "A,B,...", "what to predict it from (a database: all)"},
    [MODEL_GROUP] = {"group", "COL,...", "validate on whole groups, such as workloads"},
    [MODEL_FREQUENCY] = {"frequency", "COL", "the CPU frequency, in any unit"},
    [MODEL_CYCLES] = {"cycles", "COL", "the cycles, if not a counter of a usual name"},
    [MODEL_DURATION] = {"duration", "COL", "the seconds, to turn totals into rates"},
    [MODEL_THREADS] = {"threads", "COL[,COL]", "the threads, and processes, that share the counts"},
    [MODEL_FORM] = {"form", "FORM", "auto, published, linear, scaled, rates, signed, curved"},
    [MODEL_METRIC] = {"metric", "KIND", "runtime, power or other (default: by the name)"},
    [MODEL_SPEARMAN] = {"spearman", "RHO", "the published form's least correlation (0.5)"},
    [MODEL_PROGRAM] = {"program", "NAME", "from a database: the runs of this program"},
    [MODEL_REGION] = {"region", "NAME", "from a database: this region"},
    [MODEL_FUNCTION] = {"function", "NAME", "from a database: this function"},
    [MODEL_BY] = {"by", "SHARE", "coefficient (default) or contribution"},
    [MODEL_PRUNE] = {"prune", "RHO", "the correlation that removes a counter (0.8)"},
    [MODEL_CORRELATIONS] = {"correlations", "FILE", "without --target: counter,other,spearman"},
    [MODEL_AT] = {"at", "COL=N,...", "predict this configuration"},
    [MODEL_ON] = {"on", "FILE", "predict each row of this CSV file"},
    [MODEL_CUT] = {"cut", "COUNTER=N%", "what if this counter fell by so much"},
    [MODEL_PROPAGATE] = {"propagate", "RHO", "counters this correlated fall with it (0.6)"},
};

static const struct subcommand subcommands[] = {
    {"fit", "FILE [--target COL --counters A,B,...]",
     "Fit and validate a model, from a database or a CSV file.", 1, 1, FIT_OPTIONS, run_fit},
    {"rank", "FILE [--target COL,...]", "Rank the counters, and say which to attack first.", 1, 1,
     FIT_OPTIONS | OPTION(BY) | OPTION(PRUNE) | OPTION(CORRELATIONS), run_rank},
    {"predict", "FILE --target COL,... (--at | --on | --cut) ...",
     "Predict new configurations, or the gain from cutting a counter.", 1, 1,
     FIT_OPTIONS | OPTION(AT) | OPTION(ON) | OPTION(CUT) | OPTION(PROPAGATE), run_predict},
};

static char *run_model(int argc, char **argv)
{
    return family_run(&(struct family){subcommands, ARRAY_SIZE(subcommands), options,
                                       ARRAY_SIZE(options), model_command.summary},
                      argc, argv);
}

const struct command model_command = {.name = "model",
                                      .summary = "Model runtime and power, and rank the counters.",
                                      .run_family = run_model};
