/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "viewer/support/progress.h"

#include <errno.h>
#include <pthread.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/ioctl.h>
#include <sys/stat.h>
#include <unistd.h>

#include "viewer/support/text.h"
#include "viewer/support/workers.h"

enum { TICKS_A_SECOND = 5, USUAL_WIDTH = 80 };

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static bool is_wanted, is_shown, is_mid_line;
static const char *_Atomic current_activity = PROGRESS_WORKING;
static _Atomic double current_done = PROGRESS_UNKNOWN;
static FILE *real_stdout, *real_stderr;

void progress_tell(const char *activity, double done)
{
    atomic_store_explicit(&current_activity, activity, memory_order_relaxed);
    atomic_store_explicit(&current_done, done, memory_order_relaxed);
}

static void put(const char *line, int most)
{
    char bytes[256];
    int size = snprintf(bytes, sizeof bytes, "\r%.*s\033[K", most, line);
    is_shown = write(STDERR_FILENO, bytes, (size_t)size) > 0 && *line;
}

static void wipe(void)
{
    if (is_shown)
        put("", 0);
}

static void draw(unsigned seconds)
{
    char line[128], share[16] = "";
    double done = current_done;
    if (done >= 0)
        snprintf(share, sizeof share, " %d%%", (int)(100 * done));
    snprintf(line, sizeof line, "%s: %s%s, %u s", program_invocation_short_name, current_activity,
             share, seconds);
    struct winsize window = {0};
    ioctl(STDERR_FILENO, TIOCGWINSZ, &window);
    put(line, (window.ws_col ? window.ws_col : USUAL_WIDTH) - 1);
}

static void *tick(void *unused)
{
    bool goes_on = true;
    for (unsigned ticks = 1; goes_on; ticks++) {
        usleep(1000000 / TICKS_A_SECOND);
        pthread_mutex_lock(&lock);
        goes_on = is_wanted;
        /* A job in the background would write over the prompt. */
        if (goes_on && !is_mid_line && ticks >= TICKS_A_SECOND &&
            tcgetpgrp(STDERR_FILENO) == getpgrp())
            draw(ticks / TICKS_A_SECOND);
        pthread_mutex_unlock(&lock);
    }
    return unused;
}

static ssize_t write_through(void *stream, const char *bytes, size_t size)
{
    pthread_mutex_lock(&lock);
    wipe();
    is_wanted &= stream == real_stderr;
    is_mid_line = size > 0 && bytes[size - 1] != '\n';
    pthread_mutex_unlock(&lock);
    return fwrite(bytes, 1, size, stream) == size && fflush(stream) == 0 ? (ssize_t)size : 0;
}

static FILE *watch(FILE *stream, int buffering)
{
    FILE *watched = fopencookie(stream, "w", (cookie_io_functions_t){.write = write_through});
    if (!watched)
        return stream;
    setvbuf(watched, NULL, buffering, 0);
    return watched;
}

void progress_begin(void)
{
    if (real_stderr || !isatty(STDERR_FILENO) || text_equal(getenv("TERM"), "dumb"))
        return;
    real_stdout = stdout;
    real_stderr = stderr;
    stderr = watch(stderr, _IONBF);
    struct stat status;
    if (fstat(STDOUT_FILENO, &status) != 0 || !S_ISREG(status.st_mode))
        stdout = watch(stdout, isatty(STDOUT_FILENO) ? _IOLBF : _IOFBF);
    is_wanted = true;
    atexit(progress_end);
    pthread_t ticker;
    if (start_thread(&ticker, tick, NULL))
        pthread_detach(ticker);
}

void progress_end(void)
{
    if (!real_stderr)
        return;
    pthread_mutex_lock(&lock);
    wipe();
    is_wanted = false;
    pthread_mutex_unlock(&lock);
    fflush(stdout);
    stdout = real_stdout;
    stderr = real_stderr;
}
