#pragma once

#include "vector_builder.hpp"

namespace sparkjit::jit {

/// Emits the addresses of what a kernel's `KernelCall` brings.
class CallAccess {
 public:
  CallAccess(VectorBuilder& build, llvm::Value* kernel_call)
      : call(kernel_call), build_(build), columns_(load_pointer(call, offsetof(KernelCall, columns))) {}

  /// From here on, `hoisted` emits before this instruction.
  void enter_loop(llvm::Instruction* branch) { before_loop_ = branch; }
  /// Emits code before the loop over the lanes.
  llvm::Value* hoisted(llvm::function_ref<llvm::Value*()> emit_code) {
    if (before_loop_ == nullptr) return emit_code();
    const llvm::IRBuilderBase::InsertPointGuard guard(build_);
    build_.SetInsertPoint(before_loop_);
    return emit_code();
  }

  llvm::Value* base_address(ColumnId column) {
    return at(columns_, column * sizeof(Column) + offsetof(Column, base));
  }

  llvm::Value* array_address(ColumnId column, Encoding encoding, llvm::Value* lane) {
    llvm::Value*& array = arrays_[column];
    if (array == nullptr) array = hoisted([&] { return load_pointer(columns_, column * sizeof(Column)); });
    return build_.CreateGEP(build_.getIntNTy(8 * static_cast<unsigned>(encoding)), array, lane);
  }

  llvm::Value* queue_address(std::uint32_t queue) {
    if (queues_ == nullptr)
      queues_ = hoisted([&] { return load_pointer(call, offsetof(KernelCall, queues)); });
    return hoisted([&] { return at(queues_, queue * sizeof(QueueBuffer)); });
  }

  llvm::Value* mark_address(std::uint32_t mark) {
    return hoisted([&] {
      return at(load_pointer(call, offsetof(KernelCall, marks)), std::size_t{mark} * max_lanes / 8);
    });
  }

  /// In an array with a bit for each lane.
  llvm::Value* bits_address(llvm::Value* bits, llvm::Value* lane) {
    return build_.CreateGEP(build_.getInt8Ty(), bits, build_.CreateLShr(lane, 3));
  }

  llvm::Value* at(llvm::Value* base, std::size_t offset) {
    return build_.CreateConstGEP1_64(build_.getInt8Ty(), base, offset);
  }
  llvm::Value* load_pointer(llvm::Value* base, std::size_t offset) {
    return build_.CreateLoad(build_.getPtrTy(), at(base, offset));
  }
  llvm::Value* load_word(llvm::Value* base, std::size_t offset) {
    return build_.CreateLoad(build_.getInt32Ty(), at(base, offset));
  }

  llvm::Value* const call;

 private:
  VectorBuilder& build_;
  llvm::Value *columns_, *queues_ = nullptr;
  llvm::DenseMap<ColumnId, llvm::Value*> arrays_;
  llvm::Instruction* before_loop_ = nullptr;
};

}  // namespace sparkjit::jit
