/* SPDX-License-Identifier: MIT */
/* The trace file, as doc/trace-format.md describes it: a header, then chunks. Every chunk is a
   table stored by column. A reader skips the tables and columns that it does not know, and takes
   an absent column as "not known", never as zero. All integers are little-endian. */
#ifndef EAR_TRACE_FORMAT_H
#define EAR_TRACE_FORMAT_H

#include <stdint.h>

#define EAR_FILE_MAGIC "EARTRACE"
#define EAR_FORMAT_VERSION 1
#define EAR_CHUNK_MARKER 0x6b6e6863u /* "chnk" */

#define EAR_MAX_ROWS 32768u
#define EAR_MAX_COLUMNS 64u
#define EAR_MAX_TEXT_BYTES (1u << 20) /* one text column of one chunk, uncompressed */

/* Checksums are XXH64 with seed 0. */
struct ear_file_header {
    char magic[8];
    uint32_t version;
    uint32_t header_size;
    uint8_t run_id[16];
    uint64_t checksum; /* of the bytes before it */
};

/* Followed by `columns` column headers, then by each column's data in the same order. */
struct ear_chunk_header {
    uint64_t checksum; /* of the rest of this header and the column headers */
    uint32_t marker;
    uint16_t table;
    uint16_t columns;
    uint32_t rows;
    uint32_t data_size;
    uint64_t data_checksum;
};

/* An integer column is coded, then split into `width` planes of one byte a row, least significant
   first. Each plane is a zstd frame. A text column is one frame of NUL-terminated strings. */
struct ear_column_header {
    uint16_t id;
    uint8_t coding;
    uint8_t width; /* 0: every row holds `min` */
    uint32_t data_size;
    int64_t min, max; /* of the values; in a text column `max` is the uncompressed size */
};

enum ear_coding {
    EAR_CODING_PLAIN,      /* value - min */
    EAR_CODING_DELTA,      /* zigzag(value - previous row's), starting from min */
    EAR_CODING_SITE_DELTA, /* the same against the last row of equal site % EAR_SITE_CONTEXTS */
    EAR_CODING_TEXT
};
#define EAR_SITE_CONTEXTS 1024u

/* Ids are defined before the first chunk that uses them, and a later row replaces an earlier one
   with the same key. Id 0 means "none" for sites, objects, regions and modules. Times are
   nanoseconds since the start of the run; an END_TIME of 0 means "not ended". */
enum ear_table {
    /* NAME (key), TEXT. The keys are listed in doc/trace-format.md. */
    EAR_TABLE_INFO = 1,
    /* ID (key), NAME (path), TEXT (build id), ADDRESS, SIZE, TIME, END_TIME */
    EAR_TABLE_MODULES,
    /* ID (key), MODULE, INSTRUCTION, FUNCTION, FILE, DIRECTORY, LINE, TEXT (source expression),
       FIELD, INLINE_STACK, LOOPS, NAMED_FIELDS, ELEMENT_SIZE, FLAGS (ear_site_flag). A site is one
       instruction. */
    EAR_TABLE_SITES,
    /* ID (key), NAME, FILE, LINE, MEMORY, MODULE, SIZE (of its largest sampled block; 0: unknown)
     */
    EAR_TABLE_OBJECTS,
    /* OBJECT, ADDRESS, SIZE (the key is all three), TIME, END_TIME: where an object lay. Only
       sampled blocks are listed, and of an object's small blocks only the first few. */
    EAR_TABLE_BLOCKS,
    /* ID (key), OS_THREAD, TIME, END_TIME. The id is the OpenMP thread number where that is free.
     */
    EAR_TABLE_THREADS,
    /* ID (key), PARENT, NAME, FILE, LINE, TEXT (event), MIN_LATENCY, PERIOD (0: adaptive). One row
       for each path of nested regions, so a name can recur. */
    EAR_TABLE_REGIONS,
    /* SITE, TIME, ADDRESS, OBJECT, THREAD, CORE, REGION, EPOCH, WEIGHT, SIZE, FLAGS
       (ear_sample_flag), and what the engine knows of LATENCY, NEW_LINES, LEVEL, SNOOP, TLB, NODE.
       The rows of one thread are in time order. */
    EAR_TABLE_SAMPLES,
    /* The SAMPLES chunk just before it, summed by SITE, OBJECT, THREAD, REGION and FLAGS (the
       store bit): SAMPLES, ACCESSES, TIMED_ACCESSES, LATENCY_SUM, NEW_LINES, ADDRESS, LAST_ADDRESS,
       and the MISSES and PAGE_WALKS that LEVEL and TLB show (-1: no sample of the row knows). */
    EAR_TABLE_SUMS,
    /* Counted rather than sampled, with the keys of SUMS: ACCESSES, the MISSES and STREAMED
       columns, PAGE_WALKS, USED_BYTES. Rows add up, and take the place of the estimates for the
       columns that they have. */
    EAR_TABLE_TOTALS,
    /* No rows. The last chunk of a run that ended normally. */
    EAR_TABLE_END,
    /* SITE, OBJECT, SIZE, ACCESSES: the estimated accesses that hit in a thread's fully associative
       LRU cache of SIZE bytes, but not in one of half that. SIZE 0: first uses, which hit in none.
       Rows add up. Accesses that no row counts hit in a cache of EAR_SMALLEST_CURVE_SIZE. */
    EAR_TABLE_REUSE,
    /* OBJECT, CONFLICTS, LINE_CONFLICTS. Rows add up. */
    EAR_TABLE_CONFLICTS,
    /* OBJECT, THREAD, OTHER_THREAD (the higher id), LINES (that both touched), WRITTEN_LINES (those
       of them that either wrote). Rows add up. */
    EAR_TABLE_SHARING,
    /* ADDRESS (of a line), THREAD, FLAGS (the store bit), SITE, OBJECT, EPOCH, BYTES, ACCESSES,
       EPOCHS. A line is contended in an epoch if one thread wrote it and another touched it. The
       rows of a line say what each thread did in EPOCH, the one where it was most contended; EPOCHS
       is the number in which it was. SITE and OBJECT are those of the first such access. */
    EAR_TABLE_CONTENTION,
    /* ADDRESS, SIZE, OBJECT, THREAD, SITE, REGION: a run of pages, and what first touched them. */
    EAR_TABLE_FIRST_TOUCH,
    /* ID (key), RANK. Only in a merged trace, where the tables from SAMPLES on have a PROCESS. */
    EAR_TABLE_PROCESSES,
    /* As SUMS, for samples that a merge left out. Rows add up. */
    EAR_TABLE_SUMMARY,
    /* TIME, REGION, THREAD, FLAGS (ear_count_flag), NAME (calls, time or a counter), VALUE (-1: not
       known): what the thread did in the region, and in those that it began inside it, up to TIME.
       Only the rows with a process's latest TIME count, and those add up. */
    EAR_TABLE_COUNTS,
    /* TEXT (host), EPOCH (Unix time in nanoseconds), PERIOD (the nanoseconds up to then), NAME,
       REGION, VALUE: the time spent in a region, the microjoules of a component of the node, or the
       frequency in kHz. */
    EAR_TABLE_TIMELINE
};
#define EAR_MAX_COUNTERS 40
#define EAR_MAX_REGION_DEPTH 64
#define EAR_COUNT_CALLS "calls"
#define EAR_COUNT_TIME "time"
#define EAR_SENSED_NAMES "node", "cpu", "memory", "gpu", "frequency"
#define EAR_SMALLEST_CURVE_SIZE 4096

/* The numbers are part of the format: add at the end. */
enum ear_column_id {
    EAR_COLUMN_ID = 1,
    EAR_COLUMN_NAME,
    EAR_COLUMN_TEXT,
    EAR_COLUMN_FLAGS,
    EAR_COLUMN_TIME,
    EAR_COLUMN_END_TIME,
    EAR_COLUMN_ADDRESS,      /* in SUMS, the lowest */
    EAR_COLUMN_LAST_ADDRESS, /* the highest */
    EAR_COLUMN_SIZE,         /* bytes */
    EAR_COLUMN_MODULE,
    EAR_COLUMN_INSTRUCTION, /* address in the module's file, as objdump shows it */
    EAR_COLUMN_FUNCTION,
    EAR_COLUMN_FILE,      /* as the compiler was given it */
    EAR_COLUMN_DIRECTORY, /* where the compiler ran */
    EAR_COLUMN_LINE,
    EAR_COLUMN_FIELD,        /* "particle.vx" */
    EAR_COLUMN_INLINE_STACK, /* "function file:line" for each frame, innermost first, one a line */
    EAR_COLUMN_ELEMENT_SIZE, /* of the array element that the source indexes; 0: unknown */
    EAR_COLUMN_MEMORY,       /* ear_memory */
    EAR_COLUMN_OS_THREAD,
    EAR_COLUMN_PARENT,
    EAR_COLUMN_MIN_LATENCY,
    EAR_COLUMN_PERIOD,
    EAR_COLUMN_SITE,
    EAR_COLUMN_OBJECT,
    EAR_COLUMN_THREAD,
    EAR_COLUMN_CORE,
    EAR_COLUMN_REGION,
    EAR_COLUMN_EPOCH,     /* grows at each team start, barrier and team end */
    EAR_COLUMN_WEIGHT,    /* the accesses that this sample stands for */
    EAR_COLUMN_LATENCY,   /* timer cost subtracted, so a single value can be negative */
    EAR_COLUMN_NEW_LINES, /* cache lines not touched earlier in the burst; weighted in SUMS */
    EAR_COLUMN_LEVEL,     /* ear_level */
    EAR_COLUMN_SNOOP,     /* ear_snoop */
    EAR_COLUMN_TLB,       /* ear_tlb */
    EAR_COLUMN_NODE,      /* NUMA node of the page */
    EAR_COLUMN_SAMPLES,
    EAR_COLUMN_ACCESSES,       /* sum of weights */
    EAR_COLUMN_TIMED_ACCESSES, /* sum of the weights of samples that have a latency */
    EAR_COLUMN_LATENCY_SUM,    /* sum of weight * latency */
    EAR_COLUMN_L1_MISSES,
    EAR_COLUMN_L2_MISSES,
    EAR_COLUMN_LLC_MISSES,
    EAR_COLUMN_TLB_MISSES, /* in the first level */
    EAR_COLUMN_PAGE_WALKS, /* missed the second level too */
    /* The misses of each level that a stride prefetcher would hide. */
    EAR_COLUMN_L1_STREAMED,
    EAR_COLUMN_L2_STREAMED,
    EAR_COLUMN_LLC_STREAMED,
    EAR_COLUMN_USED_BYTES, /* of the lines that the L1 misses fetched, before they left L1 */
    EAR_COLUMN_CONFLICTS,
    EAR_COLUMN_LINE_CONFLICTS,
    EAR_COLUMN_OTHER_THREAD,
    EAR_COLUMN_LINES,
    EAR_COLUMN_WRITTEN_LINES,
    EAR_COLUMN_BYTES, /* a bit for each 64th of a line, lowest address first */
    EAR_COLUMN_EPOCHS,
    EAR_COLUMN_PROCESS,
    EAR_COLUMN_RANK,
    EAR_COLUMN_LOOPS, /* "step schedule file:line" for each loop, innermost first, one a line */
    EAR_COLUMN_NAMED_FIELDS, /* "offset size name" for a struct, then for each field, one a line */
    EAR_COLUMN_VALUE,        /* of what NAME says */
    EAR_COLUMN_LIMIT
};

enum ear_count_flag {
    EAR_COUNT_JOINED = 1, /* in teams that another thread started there */
    EAR_COUNT_SCALED = 2  /* from some of the entries, or from part of the time */
};

enum ear_sample_flag {
    EAR_SAMPLE_STORE = 1,
    EAR_SAMPLE_UNTIMED = 2,     /* it counts as an access, but its LATENCY means nothing */
    EAR_SAMPLE_BURST_START = 4, /* the first sample of a burst of nearby accesses */
    /* What most of its mapping is made of. Neither: not known. */
    EAR_SAMPLE_SMALL_PAGE = 8,
    EAR_SAMPLE_HUGE_PAGE = 16
};

enum ear_site_flag {
    EAR_SITE_STORE = 1,
    EAR_SITE_ATOMIC = 2,
    EAR_SITE_VECTOR = 4,
    EAR_SITE_VOLATILE = 8,
    EAR_SITE_FEEDS_ADDRESS = 16, /* another access waits for this load to know its address */
    EAR_SITE_CHASE = 32,         /* its own next address waits for it */
    EAR_SITE_BULK = 64           /* memcpy, memset or a large aggregate: one access a cache line */
};

enum ear_memory {
    EAR_MEMORY_UNKNOWN,
    EAR_MEMORY_GLOBAL,
    EAR_MEMORY_HEAP,
    EAR_MEMORY_STACK,
    EAR_MEMORY_MODULE_DATA, /* in a module, but in no variable that the plugin saw */
    EAR_MEMORY_MAPPED,
    EAR_MEMORY_SHARED,
    EAR_MEMORY_TEXT,
    EAR_MEMORY_THREAD_LOCAL
};

enum ear_level {
    EAR_LEVEL_UNKNOWN,
    EAR_LEVEL_L1,
    EAR_LEVEL_FILL_BUFFER,
    EAR_LEVEL_L2,
    EAR_LEVEL_L3,
    EAR_LEVEL_REMOTE_CACHE,
    EAR_LEVEL_MEMORY,
    EAR_LEVEL_REMOTE_MEMORY
};

enum ear_snoop { EAR_SNOOP_UNKNOWN, EAR_SNOOP_NONE, EAR_SNOOP_CLEAN, EAR_SNOOP_MODIFIED };

enum ear_tlb { EAR_TLB_UNKNOWN, EAR_TLB_HIT, EAR_TLB_SECOND_LEVEL, EAR_TLB_WALK };

/* X(column of SUMS, its member, column of SAMPLES, its member, the least value that is a miss) */
#define EAR_SAMPLED_MISSES(X)                                                                      \
    X(L1_MISSES, l1_misses, LEVEL, level, EAR_LEVEL_FILL_BUFFER)                                   \
    X(L2_MISSES, l2_misses, LEVEL, level, EAR_LEVEL_L3)                                            \
    X(LLC_MISSES, llc_misses, LEVEL, level, EAR_LEVEL_REMOTE_CACHE)                                \
    X(TLB_MISSES, tlb_misses, TLB, tlb, EAR_TLB_SECOND_LEVEL)                                      \
    X(PAGE_WALKS, page_walks, TLB, tlb, EAR_TLB_WALK)

#endif
