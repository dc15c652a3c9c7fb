/* Each region stores to `cells` as many times as its name says. */
#include <coroutine>
#include <cstdio>

static volatile long cells[8];

static void store(int times)
{
    for (int turn = 0; turn < times; turn++)
        cells[turn % 8] = turn;
}

template <typename Number> constexpr Number triangle(Number count)
{
    Number sum = 0;
#pragma ear begin("constexpr-3")
    for (Number term = 1; term <= count; term++)
        sum += term;
    if (count > 100)
        store(3);
#pragma ear end
    return sum;
}
static_assert(triangle(4) == 10);

struct Task {
    struct promise_type {
        Task get_return_object()
        {
            return {std::coroutine_handle<promise_type>::from_promise(*this)};
        }
        static std::suspend_never initial_suspend() { return {}; }
        static std::suspend_always final_suspend() noexcept { return {}; }
        static void return_void() {}
        static void unhandled_exception() {}
    };
    std::coroutine_handle<promise_type> handle;
};

static Task in_steps()
{
#pragma ear begin("coroutine-5")
    store(1);
#pragma ear begin("inner-14")
    store(2);
    co_await std::suspend_always{};
    store(4);
    co_await std::suspend_never{};
    store(6);
#pragma ear end
    store(3);
#pragma ear end
    store(100);
}

namespace physics
{
struct Solver {
    Solver() = default;
    Solver(const Solver &) = delete;
    Solver &operator=(const Solver &) = delete;
    ~Solver()
    {
#pragma ear begin("destructor-1")
        cells[0] = 1;
#pragma ear end
    }
};
} // namespace physics

int main(int count, char **)
{
    auto twice = [](auto number) {
#pragma ear begin("lambda-1")
        if (number > 1)
            return 2 * number;
        cells[0] = number;
#pragma ear end
        return number;
    };
    static_assert(twice(2) == 4);
    printf("%d %d\n", triangle(200 * count), twice(count));

    Task whole = in_steps(), abandoned = in_steps();
    store(100);
    whole.handle.resume();
    abandoned.handle.destroy();
    whole.handle.destroy();
    store(100);
    physics::Solver solver;
}
