#pragma once

#include "call_access.hpp"
#include "specialise.hpp"
#include "waking_work.hpp"

namespace sparkjit::jit {

/// A comparison that can be made on bytes, as `(a - offset) op b` with no sign.
struct ByteComparison {
  ir::ValueId a = 0, b = 0;
  Word offset = 0;

  /// `is_byte` says whether a value is at hand as bytes.
  static std::optional<ByteComparison> find(const std::vector<ir::Instruction>& code, ir::ValueId id,
                                            llvm::function_ref<bool(ir::ValueId)> is_byte);
  /// `bytes` gives those values.
  llvm::Value* emit(VectorBuilder& build, ir::Op op,
                    llvm::function_ref<llvm::Value*(ir::ValueId)> bytes) const;
};

/// Without mask registers, a mask is as wide as what it chooses between. So each run of 512 lanes takes
/// several loops, which meet on the stack: what can be done on bytes first, 32 at a time; the waking work,
/// for the vectors that have any; the rest of the work on words; and the columns of bytes.
class ByteStages {
 public:
  /// Emits one instruction for the vector of words at a lane.
  using EmitWords = llvm::function_ref<void(ir::ValueId, llvm::Value*)>;

  /// `values` are the emitter's: this reads them, and sets those that it loads from another loop.
  ByteStages(const ir::Variant& variant, VectorBuilder& build, CallAccess& access,
             std::vector<llvm::Value*>& values);

  /// Whether its buffers would stay in the first cache. A long program does better to skip, and must not fill
  /// the stack.
  bool is_small() const;
  void emit_loops(llvm::Value* lanes, EmitWords emit_words);

 private:
  enum class Stage : std::uint8_t { none, before, words, after };

  void find_early_values();
  void assign_stages();
  std::optional<ByteComparison> comparison(ir::ValueId id) const;
  void size_buffers();

  // `offset` counts lanes from the start of the run.
  void prefetch_next_run(llvm::Value* offset);
  void emit_before(llvm::Value* offset);
  void emit_waking(std::size_t n, EmitWords emit_words);
  void emit_rest(llvm::Value* offset, EmitWords emit_words);
  void emit_after(llvm::Value* offset);
  void load_from_bytes(ir::ValueId id, llvm::Value* offset);
  void store_words(ir::ValueId id, llvm::Value* offset);
  llvm::Value* buffer(ir::ValueId id, llvm::Value* offset);
  llvm::Value* emit_bytes(ir::ValueId id, llvm::Value* offset);
  llvm::Value* bytes(ir::ValueId id);

  const ir::Variant& variant_;
  const std::vector<ir::Instruction>& code_;
  VectorBuilder& build_;
  CallAccess& access_;
  std::vector<llvm::Value*>& values_;
  llvm::Type* const type_;
  /// By value: its low byte follows from columns of bytes and the block's values; and that is all of it.
  std::vector<bool> is_early_, is_exact_;
  std::vector<bool> is_taken_over_;  // By value: the loop over the words leaves it to the bytes.
  std::vector<bool> is_waking_result_;
  std::vector<Stage> stages_;  // By value: where its bytes come from.
  std::vector<WakingWork> waking_;
  std::vector<std::uint8_t> buffered_bytes_;  // By value, for each lane.
  std::vector<llvm::Value*> bytes_, buffers_;
  llvm::Value* waking_vectors_ = nullptr;  // 64 bits for each of `waking_`.
  llvm::Value* first_lane_ = nullptr;
};

}  // namespace sparkjit::jit
