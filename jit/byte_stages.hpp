#pragma once

#include "call_access.hpp"
#include "specialise.hpp"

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

/// Without mask registers, a mask is as wide as what it chooses between. So a round of 32 lanes first does
/// what it can on bytes, then loops over its vectors of words, and then finishes its columns of bytes. The
/// stages meet on the stack.
class ByteStages {
 public:
  static constexpr unsigned lanes = 32;

  /// `values` are the emitter's, of which this reads the block's.
  ByteStages(const ir::Variant& variant, VectorBuilder& build, CallAccess& access,
             const std::vector<llvm::Value*>& values);

  /// At the start and at the end of the round that begins at `lane`.
  void emit_before(llvm::Value* lane);
  void emit_after();

  // For the loop over the words, in which `offset` counts lanes from the start of the round.
  bool takes_over(ir::ValueId id) const { return is_taken_over_[id]; }
  /// For what it takes over: the value, or null for an effect.
  llvm::Value* load_words(ir::ValueId id, llvm::Value* offset);
  /// For any other value.
  void offer_words(ir::ValueId id, llvm::Value* words, llvm::Value* offset);

 private:
  enum class Stage : std::uint8_t { none, before, words, after };

  void find_early_values();
  void assign_stages();
  std::optional<ByteComparison> comparison(ir::ValueId id) const;
  llvm::Value* emit(ir::ValueId id);
  llvm::Value* bytes(ir::ValueId id);
  llvm::Value* make_buffer(unsigned bytes_per_lane);

  const ir::Variant& variant_;
  const std::vector<ir::Instruction>& code_;
  VectorBuilder& build_;
  CallAccess& access_;
  const std::vector<llvm::Value*>& values_;
  llvm::Type* const type_;
  /// By value: its low byte follows from columns of bytes and the block's values; and that is all of it.
  std::vector<bool> is_early_, is_exact_;
  std::vector<bool> is_taken_over_;
  std::vector<Stage> stages_;  // By value: where its bytes come from.
  std::vector<llvm::Value*> bytes_, buffers_;
  llvm::Value* lane_ = nullptr;
};

}  // namespace sparkjit::jit
