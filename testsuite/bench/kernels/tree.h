/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Complete binary trees, one heap block a node. */
#ifndef BENCH_TREE_H
#define BENCH_TREE_H

#include "../bench.h"

struct node {
    struct node *left, *right;
    long key;
};

/* Has 2^depth - 1 nodes. */
static inline struct node *build_tree(int depth, long key)
{
    struct node *node = malloc(sizeof *node);
    if (!node)
        abort();
    node->key = key;
    node->left = depth > 1 ? build_tree(depth - 1, 2 * key) : NULL;
    node->right = depth > 1 ? build_tree(depth - 1, 2 * key + 1) : NULL;
    return node;
}

static inline long sum_tree(const struct node *node, long mask)
{
    return node ? (node->key & mask) + sum_tree(node->left, mask) + sum_tree(node->right, mask) : 0;
}

static inline void free_tree(struct node *node)
{
    if (!node)
        return;
    free_tree(node->left);
    free_tree(node->right);
    free(node);
}

#endif
