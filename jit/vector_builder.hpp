#pragma once

#include <llvm/IR/IRBuilder.h>

#include "ir.hpp"
#include "sparkjit/options.hpp"

namespace sparkjit::jit {

/// LLVM's builder, and the operations whose best form depends on the instruction set. Each takes
/// scalars or vectors alike.
class VectorBuilder : public llvm::IRBuilder<> {
 public:
  /// A round of the kernel's loop takes `vectors` of the instruction set's own.
  VectorBuilder(llvm::Function& function, Isa isa, unsigned vectors);

  /// Lanes in one round of a kernel's loop.
  unsigned lanes() const { return lanes_; }
  llvm::Type* type_of(ir::Type type, bool is_vector);
  llvm::BasicBlock* add_block(const char* name);
  /// Starts a cache line, and lasts for the whole call.
  llvm::Value* stack_memory(std::size_t bytes);

  llvm::Value* splat(llvm::Value* scalar);
  /// From the result of a comparison, and back.
  llvm::Value* to_mask(llvm::Value* condition);
  llvm::Value* to_condition(llvm::Value* mask);
  /// An i64 with a bit for each lane.
  llvm::Value* to_bits(llvm::Value* mask);

  llvm::Value* fused(llvm::Value* a, llvm::Value* b, llvm::Value* c);
  llvm::Value* mul_high(llvm::Value* a, llvm::Value* b);
  llvm::Value* wrap(llvm::Value* frame, llvm::Value* frames);
  llvm::Value* quotient(llvm::Value* count, llvm::Value* high, llvm::Value* low);
  llvm::Value* phase(llvm::Value* count, llvm::Value* period);
  llvm::Value* floor(llvm::Value* value);
  llvm::Value* truncate(llvm::Value* value);
  /// The same floats, which the code generator cannot see through.
  llvm::Value* fence(llvm::Value* value) { return CreateArithmeticFence(value, value->getType()); }
  /// Stores the lanes in `bits` side by side, and may write up to a whole vector.
  void store_compressed(llvm::Value* address, llvm::Value* values, llvm::Value* bits);

  /// For reading. Any address will do.
  void prefetch(llvm::Value* address) {
    CreateIntrinsic(llvm::Intrinsic::prefetch, {getPtrTy()},
                    {address, getInt32(0), getInt32(3), getInt32(1)});
  }

  /// Calls a function that returns nothing.
  void call_pointer(llvm::Value* function, llvm::ArrayRef<llvm::Value*> arguments);

  /// A loop that gives `emit_body` 0, `step` and so on while that is below `end`, and runs at least once.
  void count_up(llvm::Value* end, unsigned step, llvm::function_ref<void(llvm::Value*)> emit_body);

  /// A loop that gives `emit_body` the place of each bit that is set.
  void for_each_bit(llvm::Value* bits, llvm::function_ref<void(llvm::Value*)> emit_body);

  /// Runs `emit_rare` only if `condition` holds, out of the hot path. Returns the block that it ended in.
  llvm::BasicBlock* rarely(llvm::Value* condition, llvm::function_ref<void()> emit_rare);

 private:
  llvm::Value* compress(llvm::Value* values, llvm::Value* bits);
  llvm::Value* permutation(llvm::Value* bits);

  llvm::Module& module_;
  Isa isa_;
  unsigned native_lanes_, lanes_;
};

}  // namespace sparkjit::jit
