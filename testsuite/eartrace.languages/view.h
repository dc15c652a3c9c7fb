/* A library's array with shared storage, in the style of Kokkos. */
#ifndef VIEW_H
#define VIEW_H

#include <cstdlib>

namespace Kokkos
{

template <typename Element> class View
{
  public:
    __attribute__((noinline)) View(const char *label, int count)
        : label(label), data(static_cast<Element *>(calloc(count, sizeof(Element))))
    {
    }
    Element &operator()(int index) const { return data[index]; }

  private:
    const char *label;
    Element *data;
};

template <typename Body> __attribute__((noinline)) void parallel_for(int count, const Body &body)
{
#pragma omp parallel for num_threads(2)
    for (int index = 0; index < count; index++)
        body(index);
}

template <typename Element>
__attribute__((noinline)) void fill(const View<Element> &view, int count)
{
    for (int index = 0; index < count; index++)
        view(index) = index;
}

} // namespace Kokkos

#endif
