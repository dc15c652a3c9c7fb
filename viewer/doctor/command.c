/* SPDX-License-Identifier: GPL-3.0-or-later */
/* earview doctor: what works on this machine, and for the rest why not and what to do. */
#include "viewer/doctor/checks.h"
#include "viewer/report/command.h"
#include "viewer/report/printer.h"
#include "viewer/support/text.h"

static const struct {
    const char *name, *heading;
} kinds[] = {
    [CHECK_ENGINE] = {"engine", "Engines (EAR_ENGINE)"},
    [CHECK_EVENT] = {"event", "Events (EAR_EVENT)"},
    [CHECK_COUNTER] = {"counter", "Counters (EAR_COUNTERS)"},
    [CHECK_ENERGY] = {"energy", "Energy sources"},
    [CHECK_SELF_TEST] = {"self-test", "Self-test"},
};

/* A cure is given once for a run of checks with one cause. */
static void print_text(const check_list *checks)
{
    const struct check *end = checks->items + checks->count;
    for (const struct check *check = checks->items; check < end; check++) {
        if (check == checks->items || check[-1].kind != check->kind)
            printf("%s%s\n", check == checks->items ? "" : "\n", kinds[check->kind].heading);
        const char *verdict = check->kind == CHECK_SELF_TEST ? check->cure ? "FAIL" : "pass"
                              : check->cure                  ? "no"
                                                             : "yes";
        printf("  %-14s %-5s %s\n", check->name, verdict, check->detail);
        bool goes_on = check + 1 < end && check[1].kind == check->kind &&
                       text_equal(check[1].detail, check->detail);
        if (check->cure && !goes_on)
            printf("%23sTo fix: %s.\n", "", check->cure);
    }
}

static void print_records(const check_list *checks, enum format format)
{
    static const char *const names[] = {"kind", "name", "works", "detail", "cure"};
    struct printer printer = {.format = format, .out = stdout};
    for (size_t index = 0; index < ARRAY_SIZE(names); index++)
        printer_add_column(&printer, names[index], NULL, NULL, false);
    for (size_t index = 0; index < checks->count; index++) {
        const struct check *check = &checks->items[index];
        printer_add(&printer, text_value(kinds[check->kind].name));
        printer_add(&printer, text_value(check->name));
        printer_add(&printer, integer_value(VALUE_BOOLEAN, !check->cure));
        printer_add(&printer, text_value(check->detail));
        printer_add(&printer, text_value(check->cure));
    }
    printer_finish(&printer);
}

static char *run_doctor(struct options *options)
{
    if (options->has_operand)
        return xasprintf("doctor examines this machine, and takes no file such as '%s'",
                         options->path);
    check_list checks = {0};
    check_engines_and_events(&checks);
    check_counters(&checks);
    check_energy(&checks);
    if (options->self_test)
        run_self_tests(&checks);
    if (options->format == FORMAT_TEXT)
        print_text(&checks);
    else
        print_records(&checks, options->format);

    bool has_failed = false;
    for (size_t index = 0; index < checks.count; index++) {
        has_failed |= checks.items[index].kind == CHECK_SELF_TEST && checks.items[index].cure;
        free(checks.items[index].detail);
    }
    free(checks.items);
    return has_failed ? xstrdup("the self-test failed") : NULL;
}

const struct command doctor_command = {
    .name = "doctor",
    .summary = "Say what works on this machine, and for the rest why not and what to do.",
    .usage = "earview doctor [--self-test] [OPTIONS]",
    .option_groups = OPTIONS_FORMAT | OPTIONS_DOCTOR,
    .run_alone = run_doctor,
};
