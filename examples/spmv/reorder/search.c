/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Local search on a tour. An extra city, the depot, at no distance from any other, closes the path
   into a ring. Every move shortens the ring, and work is bounded for each city that is tried. */
#include "measure.h"
#include "tour.h"

enum { MOST_ROUNDS = 8, LONGEST_RUN = 3 };
/* 2-opt turns round a stretch of the ring. Each city that is tried pays for some of that, and
   one move may spend only a small part of the savings. */
enum { TURNS_PER_CITY = 32, FREE_TURNS = 1 << 24, SAVINGS_PER_TURN = 256 };
/* A city sleeps through a kind of move until one of its links changes. */
enum { AWAKE_FOR_OR_OPT = 1, AWAKE_FOR_TWO_OPT = 2, AWAKE = 3 };

/* Index 0 is forwards along the ring, and 1 backwards. */
struct stop {
    int32_t link[2], distance[2];
    int32_t place; /* rises by one forwards, round the ring; only 2-opt keeps it current */
    uint8_t awake;
};

struct ring {
    const struct tour *tour;
    int32_t depot;
    struct stop *stops;
    int64_t turns_left;
};

static int32_t distance(const struct ring *ring, int32_t a, int32_t b)
{
    return a == ring->depot || b == ring->depot ? 0 : row_distance(ring->tour->cities, a, b);
}

/* Makes `b` follow `a` in direction `way`. */
static void join(struct ring *ring, int32_t a, int32_t b, int way)
{
    struct stop *from = &ring->stops[a], *to = &ring->stops[b];
    from->link[way] = b;
    to->link[!way] = a;
    from->distance[way] = to->distance[!way] = distance(ring, a, b);
    from->awake = to->awake = AWAKE;
}

/* Reverses the links of the cities from `first` to `last` in direction `way`, for join() to mend
   at the ends. */
static void turn_round(struct ring *ring, int32_t first, int32_t last, int way)
{
    int32_t size = ring->depot + 1;
    int32_t place = ring->stops[last].place, step = way ? 1 : size - 1;
    for (int32_t city = first, turned = NONE; turned != last;) {
        struct stop *stop = &ring->stops[city];
        turned = city;
        city = stop->link[way];
        *stop = (struct stop){{stop->link[1], stop->link[0]},
                              {stop->distance[1], stop->distance[0]},
                              place,
                              stop->awake};
        place += place + step >= size ? step - size : step;
    }
}

/* `length` cities in a row, in direction `way`. */
struct run {
    int32_t cities[LONGEST_RUN], length;
    int way;
};

static bool run_has(const struct run *run, int32_t city)
{
    for (int32_t i = 0; i < run->length; i++)
        if (run->cities[i] == city)
            return true;
    return false;
}

/* Moves a run so that its first city is beside a candidate, if that shortens the ring. */
static bool move_run(struct ring *ring, const struct run *run)
{
    int way = run->way;
    int32_t first = run->cities[0], last = run->cities[run->length - 1];
    int32_t before = ring->stops[first].link[!way], after = ring->stops[last].link[way];
    const struct candidate *list = ring->tour->candidates[first];
    int32_t broken = ring->stops[first].distance[!way];
    if (list->distance >= broken)
        return false;
    int64_t saving =
        (int64_t)broken + ring->stops[last].distance[way] - distance(ring, before, after);
    for (const struct candidate *near = list; near < list + CANDIDATES; near++) {
        if (near->distance >= broken)
            break;
        for (int side = 0; side < 2 && !run_has(run, near->city); side++) {
            int32_t beyond = ring->stops[near->city].link[side];
            int64_t gain = saving + ring->stops[near->city].distance[side] - near->distance;
            if (gain <= 0 || run_has(run, beyond) || gain <= distance(ring, last, beyond))
                continue;
            join(ring, before, after, way);
            if (side != way)
                turn_round(ring, first, last, way);
            join(ring, near->city, first, side);
            join(ring, last, beyond, side);
            return true;
        }
    }
    return false;
}

static bool or_opt(struct ring *ring, int32_t city, int way)
{
    struct run run = {.way = way};
    for (; run.length < LONGEST_RUN && city != ring->depot; city = ring->stops[city].link[way]) {
        run.cities[run.length++] = city;
        if (move_run(ring, &run))
            return true;
    }
    return false;
}

/* Replaces the links from `a` and from `c` in direction `way` by a link between them, and another
   between their successors. Either of the two stretches may turn: the shorter does. */
static bool exchange_links(struct ring *ring, int32_t a, int32_t c, int way)
{
    int32_t size = ring->depot + 1;
    int32_t ahead = (ring->stops[c].place - ring->stops[a].place) * (way ? -1 : 1);
    ahead += ahead < 0 ? size : 0;
    if (ahead > size - ahead)
        return exchange_links(ring, c, a, way);
    if (ahead > ring->turns_left / SAVINGS_PER_TURN)
        return false;
    ring->turns_left -= ahead;
    int32_t b = ring->stops[a].link[way], d = ring->stops[c].link[way];
    turn_round(ring, b, c, way);
    join(ring, a, c, way);
    join(ring, b, d, way);
    return true;
}

static bool two_opt(struct ring *ring, int32_t city, int way)
{
    const struct stop *stop = &ring->stops[city];
    const struct candidate *list = ring->tour->candidates[city];
    ring->turns_left += TURNS_PER_CITY / 2;
    for (const struct candidate *near = list; near < list + CANDIDATES; near++) {
        if (near->distance >= stop->distance[way])
            break;
        const struct stop *other = &ring->stops[near->city];
        int64_t gain = (int64_t)stop->distance[way] + other->distance[way] - near->distance;
        if (gain > distance(ring, stop->link[way], other->link[way]) &&
            exchange_links(ring, city, near->city, way))
            return true;
    }
    return false;
}

static bool sweep(struct ring *ring, bool (*move)(struct ring *, int32_t city, int way), int kind)
{
    bool improved = false;
    for (int32_t city = 0; city < ring->depot; city++) {
        if (ring->stops[city].awake & kind) {
            ring->stops[city].awake &= (uint8_t)~kind;
            improved |= move(ring, city, 0) || move(ring, city, 1);
        }
    }
    return improved;
}

/* Numbers the places, and writes the path into the tour. */
static void read_ring(struct ring *ring)
{
    int32_t place = 0;
    for (int32_t city = ring->depot; (city = ring->stops[city].link[0]) != ring->depot; place++) {
        ring->tour->order[place] = city;
        ring->stops[city].place = place;
    }
    ring->stops[ring->depot].place = place;
}

static void search(const struct tour *tour)
{
    int32_t count = tour->cities->rows;
    struct ring ring = {tour, count, new_zeros(count + 1, sizeof *ring.stops), FREE_TURNS};
    for (int32_t city = 0; city <= count; city++)
        join(&ring, city, city < count ? city + 1 : 0, 0);
    bool improved = true;
    for (int round = 0; improved && round < MOST_ROUNDS; round++) {
        improved = sweep(&ring, or_opt, AWAKE_FOR_OR_OPT);
        read_ring(&ring);
        improved |= sweep(&ring, two_opt, AWAKE_FOR_TWO_OPT);
    }
    read_ring(&ring);
    free(ring.stops);
}

/* Searches a copy whose cities are numbered along the tour, so that walks stay local in memory. */
void improve_tour(struct tour *tour)
{
    int32_t count = tour->cities->rows;
    struct pattern cities = pattern_permute(tour->cities, tour->order);
    struct tour copy = {&cities, identity_order(count), new_zeros(count, sizeof *copy.candidates)};
    int32_t *place = invert_order(tour->order, count);
    for (int32_t city = 0; city < count; city++)
        for (int i = 0; i < CANDIDATES; i++) {
            struct candidate near = tour->candidates[city][i];
            near.city = near.city == NONE ? NONE : place[near.city];
            copy.candidates[place[city]][i] = near;
        }
    search(&copy);
    for (int32_t i = 0; i < count; i++)
        copy.order[i] = tour->order[copy.order[i]];
    free(tour->order);
    tour->order = copy.order;
    free(copy.candidates);
    free(place);
    pattern_free(&cities);
}
