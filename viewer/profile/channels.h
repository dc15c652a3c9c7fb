/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Which columns of a meter's log hold the power of what, by the words in their names. */
#ifndef EARVIEW_PROFILE_CHANNELS_H
#define EARVIEW_PROFILE_CHANNELS_H

#include "viewer/data/dataset.h"
#include "viewer/profile/profile.h"

/* Its watts are `unit` times its column, and times that of `volts` if there is one. */
struct channel {
    enum component component;
    size_t column, volts;
    double unit;
};
typedef LIST(struct channel) channel_list;

/* The channels of one component add up. Returns NULL, or a message that the caller frees. Either
   way, free the items. */
char *find_channels(channel_list *channels, const struct dataset *data);

/* Or NO_COLUMN. The log has at least one record. */
size_t host_column(const struct dataset *data);

/* `pattern` is for fnmatch, with its extensions, in any case. */
bool name_matches(const char *name, const void *pattern);

#endif
