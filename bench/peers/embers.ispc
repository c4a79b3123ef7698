#include "lifetimes.isph"

export void ispc_embers(uniform Particles* uniform pool) {
  const uniform Species ember = {-6, 5, 2, 25, 0, 40};
  emit(pool, ember, pool->emitters);
  move_and_reap(pool, ember);
}
