/* SPDX-License-Identifier: GPL-3.0-or-later */
/* earview model predict */
#include <math.h>
#include <string.h>

#include "viewer/data/csv_file.h"
#include "viewer/data/number.h"
#include "viewer/model/configurations.h"
#include "viewer/model/ranks.h"
#include "viewer/model/study.h"
#include "viewer/report/arguments.h"
#include "viewer/report/printer.h"

#define DEFAULT_PROPAGATE 0.6

static void add_columns(struct printer *printer, const char *first, const char *second)
{
    printer_add_column(printer, "target", NULL, NULL, false);
    printer_add_column(printer, first, NULL, NULL, true);
    printer_add_column(printer, "predicted", NULL, "modelled", true);
    printer_add_column(printer, second, NULL, NULL, true);
    printer_add_column(printer, "held_out_error", NULL, NULL, true);
    printer_add_column(printer, "predictive", NULL, NULL, false);
}

static void add_row(struct printer *printer, const struct verdict *verdict, struct value first,
                    double predicted, struct value second)
{
    printer_add(printer, text_value(verdict->runs.target_name));
    printer_add(printer, first);
    printer_add(printer, real_value(VALUE_REAL, predicted));
    printer_add(printer, second);
    printer_add(printer, real_value(VALUE_PERCENT, verdict->held_out_error));
    printer_add(printer, integer_value(VALUE_BOOLEAN, verdict->is_predictive));
}

static char *parse_cuts(const struct study *study, const struct arguments *arguments, double *cuts)
{
    text_list items = argument_list(arguments, MODEL_CUT);
    char *error = NULL;
    for (size_t index = 0; index < items.count && !error; index++) {
        const char *name = items.items[index], *amount = split_assignment(items.items[index]);
        size_t counter = text_list_find(&study->counters, name);
        double percent = 0;
        if (!amount || !parse_percent(amount, &percent) || percent > 100)
            error = xstrdup("--cut takes a counter and how far it falls, such as l1_misses=20%");
        else if (counter == NO_COLUMN)
            error = xasprintf("cannot cut %s: it is not among the counters", name);
        else
            cuts[counter] = percent / 100;
    }
    text_list_free(&items);
    return error;
}

/* A counter that correlates with a cut one falls by that part of the cut. What counts are divided
   by stays, as does the frequency. */
static void add_what_if(struct printer *printer, const struct verdict *verdict, const double *cuts,
                        double propagate_at)
{
    const struct runs *runs = &verdict->runs;
    double before = 0, saved = 0;
    for (size_t run = 0; run < runs->count; run++)
        before += model_predict(&verdict->model, runs->items[run].inputs) / (double)runs->count;
    double *cut_ranks[MOST_COUNTERS] = {0};
    for (size_t cut = 0; cut < runs->counter_count; cut++)
        cut_ranks[cut] = cuts[cut] > 0 ? ranks_of(runs, verdict->model.basis, cut) : NULL;
    for (size_t counter = 0; counter < runs->counter_count; counter++) {
        if (!model_uses(&verdict->model, FIRST_COUNTER + counter))
            continue;
        double left = 1 - cuts[counter], *ranks = ranks_of(runs, verdict->model.basis, counter);
        for (size_t cut = 0; cuts[counter] == 0 && cut < runs->counter_count; cut++) {
            double rho = cut_ranks[cut] ? spearman(cut_ranks[cut], ranks, runs->count) : 0;
            left *= fabs(rho) >= propagate_at ? 1 - rho * cuts[cut] : 1;
        }
        free(ranks);
        saved += (1 - left) * model_effect(&verdict->model, runs, counter).contribution;
    }
    for (size_t cut = 0; cut < runs->counter_count; cut++)
        free(cut_ranks[cut]);
    add_row(printer, verdict, real_value(VALUE_REAL, before), before - saved,
            real_value(VALUE_PERCENT, 0 - 100 * saved / before));
}

static char *what_if(const struct study *study, const struct arguments *arguments)
{
    double cuts[MOST_COUNTERS] = {0}, propagate_at = DEFAULT_PROPAGATE;
    char *error = parse_cuts(study, arguments, cuts);
    error = error ? error : take_threshold(&propagate_at, arguments, MODEL_PROPAGATE);
    if (error)
        return error;
    struct printer printer = {.format = arguments->format, .out = stdout};
    add_columns(&printer, "before", "change");
    for (size_t index = 0; index < study->targets.count; index++)
        add_what_if(&printer, &study->verdicts[index], cuts, propagate_at);
    printer_finish(&printer);
    return NULL;
}

static char *parse_configuration(struct dataset *wanted, const struct study *study,
                                 const struct arguments *arguments)
{
    *wanted = (struct dataset){.path = "--at",
                               .record_noun = "row",
                               .decimal_mark = '.',
                               .names = argument_list(arguments, MODEL_AT)};
    cell_list cells = {0};
    char *error = NULL;
    for (size_t index = 0, column = 0; index < wanted->names.count && !error; index++) {
        const char *value = split_assignment(wanted->names.items[index]);
        if (!value || isnan(number_from(value, '.')))
            break;
        error = dataset_require(&study->data, wanted->names.items[index], &column);
        LIST_ADD(cells, dataset_keep(wanted, value, strlen(value)));
    }
    if (!error && (cells.count == 0 || cells.count < wanted->names.count))
        error = xstrdup("--at takes columns and numbers, such as size=1e6,threads=8");
    if (!error)
        dataset_add_record(wanted, 1, &cells);
    free(cells.items);
    return error;
}

static bool is_known_column(const char *cell, const void *data)
{
    return *cell && dataset_find(data, cell) != NO_COLUMN;
}

static char *predict(const struct study *study, const struct arguments *arguments)
{
    const char *path = argument_text(arguments, MODEL_ON);
    struct dataset wanted;
    char *error = path ? csv_file_read(&wanted, path, is_known_column, &study->data)
                       : parse_configuration(&wanted, study, arguments);
    size_t count = wanted.records.count, targets = study->targets.count;
    double *predictions = XCNEWVEC(double, count *targets);
    bool is_inferred[MOST_TARGETS] = {0};
    for (size_t target = 0; target < targets && !error; target++)
        error = predict_configurations(&study->verdicts[target], &study->data, &wanted,
                                       predictions + target * count, &is_inferred[target]);
    if (!error) {
        struct printer printer = {.format = arguments->format, .out = stdout};
        add_columns(&printer, "line", "counters");
        printer_add_column(&printer, "extrapolated", NULL, NULL, false);
        bool *is_outside = find_outside(&study->data, &wanted);
        for (size_t record = 0; record < count; record++)
            for (size_t target = 0; target < targets; target++) {
                add_row(&printer, &study->verdicts[target],
                        integer_value(VALUE_ID, wanted.records.items[record].line),
                        predictions[target * count + record],
                        text_value(is_inferred[target] ? "inferred" : "given"));
                printer_add(&printer, integer_value(VALUE_BOOLEAN, is_outside[record]));
            }
        free(is_outside);
        printer_finish(&printer);
    }
    free(predictions);
    dataset_free(&wanted);
    return error;
}

char *run_predict(const struct arguments *arguments)
{
    bool cuts = argument_text(arguments, MODEL_CUT);
    if (cuts + !!argument_text(arguments, MODEL_AT) + !!argument_text(arguments, MODEL_ON) != 1)
        return xstrdup("give one of --at COL=N,..., --on FILE and --cut COUNTER=N%");
    struct study study;
    char *error = study_run(&study, arguments, !cuts);
    for (size_t index = 0; index < study.targets.count && !error; index++)
        if (!study.verdicts[index].is_predictive)
            print_verdict(&study.verdicts[index], stderr);
    if (!error)
        error = cuts ? what_if(&study, arguments) : predict(&study, arguments);
    study_free(&study);
    return error;
}
