// Results share slots of scratch memory by lifetime. A slot is as large as its largest tenant, and
// slots are laid out only at the end, so none can overlap. Time is linear in the graph's size.
#include "runtime/plan.h"

#include <string.h>

enum { SIZE_CLASSES = 32, VECTOR = 4 };
#define MAX_COST 0x1p34

typedef struct slot {
  uint32_t floats;
  uint32_t next_free;
  uint32_t offset;
} slot;

// Slots are numbered from 1.
typedef struct slots {
  slot *all;
  uint32_t count;
  uint32_t free[SIZE_CLASSES];
} slots;

static int size_class(uint32_t floats) { return 31 - __builtin_clz(floats); }

// The slot freed last in the nearest class, whose memory is the likeliest to be in the cache.
static uint32_t take_slot(slots *pool, uint32_t floats) {
  const int wanted = size_class(floats);
  uint32_t *list = NULL;
  for (int distance = 0; list == NULL && distance < SIZE_CLASSES; distance++) {
    if (wanted + distance < SIZE_CLASSES && pool->free[wanted + distance] != 0) {
      list = &pool->free[wanted + distance];
    } else if (wanted >= distance && pool->free[wanted - distance] != 0) {
      list = &pool->free[wanted - distance];
    }
  }
  const uint32_t taken = list != NULL ? *list : ++pool->count;
  if (list != NULL) {
    *list = pool->all[taken].next_free;
  }
  pool->all[taken].floats = rlw_max(pool->all[taken].floats, floats);
  return taken;
}

static void free_slot(slots *pool, uint32_t freed) {
  uint32_t *list = &pool->free[size_class(pool->all[freed].floats)];
  pool->all[freed].next_free = *list;
  *list = freed;
}

// Sets, by storage value, the last node that reads it.
static void find_last_uses(const rlw_graph *graph, const uint8_t *live, const uint8_t *results,
                           rlw_value *last_use) {
  for (rlw_value value = 1; value <= graph->last; value++) {
    const rlw_node *node = &graph->nodes[value];
    for (uint32_t i = 0; live[value] != 0 && rlw_ops[node->op].run && i < node->arg_count; i++) {
      last_use[rlw_arg(node, graph->nodes, i)->storage] = value;
    }
  }
  for (rlw_value value = 1; value <= graph->last; value++) {
    if (results[value] != 0) {
      last_use[graph->nodes[value].storage] = RLW_NONE;
    }
  }
}

static rlw_status lay_out(slots *pool, rlw_plan *plan, rlw_error *error) {
  uint64_t floats = 0;
  for (uint32_t i = 1; i <= pool->count; i++) {
    pool->all[i].offset = (uint32_t)floats;
    floats += pool->all[i].floats;
  }
  double cost = 0;
  for (uint32_t i = 0; i < plan->step_count; i++) {
    plan->steps[i].offset = pool->all[plan->steps[i].offset].offset;
    cost += plan->steps[i].node->cost;
  }
  if (floats * sizeof(float) > RLW_MAX_SCRATCH_BYTES || cost > MAX_COST) {
    return rlw_fail(error, RLW_TOO_LARGE,
                    "One step needs %llu bytes of scratch memory and %g operations. The limits "
                    "are %d and %g.",
                    (unsigned long long)floats * sizeof(float), cost, RLW_MAX_SCRATCH_BYTES,
                    MAX_COST);
  }
  plan->scratch_floats = (uint32_t)floats;
  return RLW_OK;
}

rlw_status rlw_plan_create(rlw_graph *graph, const uint8_t *results, rlw_arena *temporary,
                           rlw_plan *plan, rlw_error *error) {
  const uint32_t values = graph->last + 1;
  uint8_t *live = rlw_arena_copy(temporary, results, values, 1);
  rlw_value *last_use = rlw_arena_alloc(temporary, values, sizeof *last_use);
  uint32_t *slot_of = rlw_arena_alloc(temporary, values, sizeof *slot_of);
  slots pool = {.all = rlw_arena_alloc(temporary, values, sizeof(slot))};
  *plan = (rlw_plan){.steps = rlw_arena_alloc(&graph->arena, values, sizeof(rlw_step))};
  if (!live || !last_use || !slot_of || !pool.all || !plan->steps) {
    return rlw_fail_out_of_memory(error);
  }
  rlw_graph_mark_live(graph, live);
  find_last_uses(graph, live, results, last_use);
  for (rlw_value value = 1; value < values; value++) {
    const rlw_node *node = &graph->nodes[value];
    if (live[value] == 0 || rlw_ops[node->op].run == NULL) {
      continue;
    }
    slot_of[value] = take_slot(&pool, rlw_round_up(node->size, VECTOR) + VECTOR);
    plan->steps[plan->step_count++] = (rlw_step){rlw_ops[node->op].run, node, NULL, slot_of[value]};
    for (uint32_t i = 0; i < node->arg_count; i++) {
      const rlw_value storage = rlw_arg(node, graph->nodes, i)->storage;
      if (last_use[storage] == value && slot_of[storage] != 0) {
        free_slot(&pool, slot_of[storage]);
        slot_of[storage] = 0;
      }
    }
  }
  return lay_out(&pool, plan, error);
}
