/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Preprocessed by libraries.mk: what remains are the names of the libraries that are here. */
#if __has_include(<zstd.h>)
zstd
#endif
#if __has_include(<gmp.h>)
gmp
#endif
#if __has_include(<curses.h>)
ncurses
#endif
#if __has_include(<jansson.h>)
jansson
#endif
#if __has_include(<csv.h>)
libcsv
#endif
#if __has_include(<elfutils/libdwfl.h>)
elfutils
#endif
#if __has_include(<libiberty/splay-tree.h>)
libiberty
#endif
#if __has_include(<sqlite3.h>)
sqlite
#endif
#if __has_include(<gsl/gsl_linalg.h>)
gsl
#endif
#if __has_include(<metis.h>)
metis
#endif
