// In a file of its own, because the benchmark also times its compilation.

#include "lifetimes.isph"

export void ispc_fountain(uniform Particles* uniform pool) {
  const uniform Species spark = {-14, 4, 3, 0, 1, 24};
  const uniform uint32 draws = pool->draws;
  int firing = 0;
  foreach (i = 0 ... pool->emitters) {
    firing += one_in(random_bits(draws + i), 4) ? 1 : 0;
  }
  pool->draws += pool->emitters;
  emit(pool, spark, reduce_add(firing));
  move_and_reap(pool, spark);
}
