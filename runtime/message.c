/* SPDX-License-Identifier: MIT */
#include "runtime/message.h"

#include <errno.h>
#include <signal.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

#include "runtime/file_identity.h"

static struct ear_file_identity original_stderr;
static bool is_silent;

void ear_set_silent(bool silent)
{
    is_silent = silent;
}

void ear_note_stderr(void)
{
    original_stderr = ear_identify_file(STDERR_FILENO);
}

/* A closed pipe or a file-size limit would otherwise kill the program. */
static void write_quietly(const char *bytes, size_t size)
{
    sigset_t fatal, before;
    sigemptyset(&fatal);
    sigaddset(&fatal, SIGPIPE);
    sigaddset(&fatal, SIGXFSZ);
    pthread_sigmask(SIG_BLOCK, &fatal, &before);
    if (write(STDERR_FILENO, bytes, size) < 0 && (errno == EPIPE || errno == EFBIG))
        sigtimedwait(&fatal, NULL, &(struct timespec){0});
    pthread_sigmask(SIG_SETMASK, &before, NULL);
}

static void say(const char *format, va_list arguments)
{
    int saved_errno = errno;
    char line[2048] = "eartrace: ";
    size_t start = strlen(line);
    vsnprintf(line + start, sizeof line - start, format, arguments);

    size_t length = strlen(line);
    for (size_t index = 0; index < length; index++)
        if ((unsigned char)line[index] < ' ' || line[index] == '\x7f')
            line[index] = '?';
    line[length] = '\n';
    if (ear_is_same_file(STDERR_FILENO, original_stderr))
        write_quietly(line, length + 1);
    errno = saved_errno;
}

void ear_say(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    if (!is_silent)
        say(format, arguments);
    va_end(arguments);
}

void ear_say_of_own_trace(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    say(format, arguments);
    va_end(arguments);
}
