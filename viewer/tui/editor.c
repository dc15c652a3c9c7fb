/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "viewer/tui/editor.h"

#include <errno.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include "viewer/support/containers.h"
#include "viewer/tui/terminal.h"

char *run_editor(const char *path, unsigned line)
{
    /* The path comes from the trace: it is never parsed by the shell, or taken for an option. */
    char *file = concat(*path == '/' ? "" : "./", path, NULL);
    char *place = xasprintf("+%u", line);
    char *arguments[] = {"sh", "-c", "exec ${VISUAL:-${EDITOR:-vi}} \"$@\"", "sh", place,
                         file, NULL};
    endwin();
    pid_t child = 0;
    int status = -1;
    if (posix_spawnp(&child, "sh", NULL, NULL, arguments, environ) == 0)
        while (waitpid(child, &status, 0) < 0 && errno == EINTR)
            continue;
    wrefresh(stdscr);
    free(place);
    free(file);
    return status == 0 ? NULL : xstrdup("The editor failed; set VISUAL or EDITOR to choose one.");
}
