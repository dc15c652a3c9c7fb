/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Names from an executable or library on this machine, through elfutils. Addresses are the file's
   own, as objdump shows them. */
#ifndef EARVIEW_SYMBOLS_IMAGE_H
#define EARVIEW_SYMBOLS_IMAGE_H

#include <stdbool.h>
#include <stdint.h>

struct image;

/* NULL unless the file is there and has this build id, which is in hexadecimal. */
struct image *image_open(const char *path, const char *build_id);
void image_close(struct image *image);

/* NULL or 0 where not known. The caller frees the function, which may be an inlined one; the rest
   lasts as long as the image. */
struct code_place {
    char *function;
    const char *file, *directory;
    unsigned line;
};
struct code_place image_code_at(struct image *image, uint64_t address);

struct symbol {
    uint64_t start, size;
    const char *name;
    bool is_function;
};

/* NULL if there is none. */
const struct symbol *image_variable_at(struct image *image, uint64_t address);

/* As its author knows it, for the caller to free. */
char *symbol_source_name(const struct symbol *symbol);

/* Where the code that is mapped from an offset in the file lies, and where all the segments do. */
struct image_layout {
    uint64_t code, start, end;
};
bool image_find_layout(struct image *image, uint64_t offset, struct image_layout *layout);

#endif
