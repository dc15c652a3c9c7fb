/* SPDX-License-Identifier: GPL-3.0-or-later */
/* A statement's inline stack. */
#ifndef EAR_PLUGIN_FRAMES_H
#define EAR_PLUGIN_FRAMES_H

#include "plugin/gcc.h"

namespace ear
{

struct Frame {
    tree function;
    location_t location;

    bool is_library() const;
};

/* Innermost first. The last is in the function being compiled. */
std::vector<Frame> inline_frames(location_t location);

/* The same. If all are a library's, the one place in the user's code that leads there follows. */
std::vector<Frame> shown_frames(location_t location);

/* For shown_frames. Call the first before any inlining, and the second when garbage is marked. */
void find_library_callers();
void mark_library_callers();

/* The path itself, if it does not exist. */
std::string real_path(const char *path);

/* Its headers count as a library's, as system headers do. */
void add_library_folder(const char *folder);

/* The innermost frame of the user's own code, or else the outermost. */
size_t user_frame(const std::vector<Frame> &frames);

/* The function as its author knows it; for an outlined OpenMP body, the one that it was in. */
std::string function_name(tree function);

/* Call it before a function's OpenMP constructs are outlined. */
void note_openmp_parent(tree function);

} // namespace ear

#endif
