#include "vector_builder.hpp"

#include <llvm/Analysis/VectorUtils.h>
#include <llvm/IR/IntrinsicsX86.h>
#include <llvm/IR/MDBuilder.h>
#include <llvm/IR/Module.h>

namespace sparkjit::jit {

// Marks are stored by the byte, so the 128-bit sets take two registers a round.
VectorBuilder::VectorBuilder(llvm::Function& function, Isa isa, unsigned vectors)
    : IRBuilder(llvm::BasicBlock::Create(function.getContext(), "block", &function)),
      module_(*function.getParent()),
      isa_(isa),
      native_lanes_(isa == Isa::avx512 ? 16 : 8),
      lanes_(native_lanes_ * vectors) {}

llvm::Type* VectorBuilder::type_of(ir::Type type, bool is_vector) {
  // Without mask registers, LLVM would pack a vector of i1 at every edge between basic blocks.
  const bool is_bit = type == ir::Type::mask && (!is_vector || isa_ == Isa::avx512);
  llvm::Type* const element = type == ir::Type::real ? getFloatTy() : is_bit ? getInt1Ty() : getInt32Ty();
  return is_vector ? llvm::FixedVectorType::get(element, lanes_) : element;
}

llvm::BasicBlock* VectorBuilder::add_block(const char* name) {
  return llvm::BasicBlock::Create(getContext(), name, GetInsertBlock()->getParent());
}

llvm::Value* VectorBuilder::stack_memory(std::size_t bytes) {
  const InsertPointGuard guard(*this);
  SetInsertPointPastAllocas(GetInsertBlock()->getParent());
  llvm::AllocaInst* const memory = CreateAlloca(getInt8Ty(), getInt64(bytes));
  memory->setAlignment(llvm::Align(64));
  return memory;
}

llvm::Value* VectorBuilder::splat(llvm::Value* scalar) {
  if (scalar->getType()->isIntegerTy(1))
    scalar = CreateSExt(scalar, type_of(ir::Type::mask, true)->getScalarType());
  return CreateVectorSplat(lanes_, scalar);
}

llvm::Value* VectorBuilder::to_mask(llvm::Value* condition) {
  return CreateSExt(condition, type_of(ir::Type::mask, condition->getType()->isVectorTy()));
}

llvm::Value* VectorBuilder::to_condition(llvm::Value* mask) {
  return mask->getType()->isIntOrIntVectorTy(1) ? mask : CreateIsNeg(mask);
}

llvm::Value* VectorBuilder::to_bits(llvm::Value* mask) {
  return CreateZExt(CreateBitCast(to_condition(mask), getIntNTy(lanes_)), getInt64Ty());
}

llvm::Value* VectorBuilder::fused(llvm::Value* a, llvm::Value* b, llvm::Value* c) {
  if (isa_ != Isa::sse2) return CreateIntrinsic(a->getType(), llvm::Intrinsic::fma, {a, b, c});
  // As `fused` in scalar.hpp. LLVM would call the C library for each lane.
  llvm::Type *const doubles = a->getType()->getWithNewType(getDoubleTy()), *const longs =
                                                                               a->getType()->getWithNewType(
                                                                                   getInt64Ty());
  llvm::Value *const product = CreateFMul(CreateFPExt(a, doubles), CreateFPExt(b, doubles)), *const addend =
                                                                                                 CreateFPExt(
                                                                                                     c,
                                                                                                     doubles);
  llvm::Value *const sum = CreateFAdd(product, addend), *const part = CreateFSub(sum, product);
  llvm::Value* const error = CreateFAdd(CreateFSub(product, CreateFSub(sum, part)), CreateFSub(addend, part));
  llvm::Value* const bits = CreateBitCast(sum, longs);
  llvm::Value* const odd =
      CreateOr(CreateSub(bits, CreateLShr(CreateXor(bits, CreateBitCast(error, longs)), 63)), 1);
  llvm::Value* const is_inexact = CreateFCmpONE(error, llvm::ConstantFP::get(doubles, 0));
  return CreateFPTrunc(CreateBitCast(CreateSelect(is_inexact, odd, bits), doubles), a->getType());
}

llvm::Value* VectorBuilder::mul_high(llvm::Value* a, llvm::Value* b) {
  llvm::Type* const wide = a->getType()->getWithNewBitWidth(64);
  return CreateTrunc(CreateLShr(CreateMul(CreateZExt(a, wide), CreateZExt(b, wide)), 32), a->getType());
}

llvm::Value* VectorBuilder::wrap(llvm::Value* frame, llvm::Value* frames) {
  llvm::Type* const type = frame->getType();
  llvm::Value* const one = llvm::ConstantInt::get(type, 1);
  // An animation steps just past its last frame, which needs no division. With no frames, `last` is
  // the greatest number there is.
  llvm::Value* const near = CreateBinaryIntrinsic(llvm::Intrinsic::umin, frame, CreateSub(frame, frames));
  llvm::Value* is_far = CreateICmpUGT(near, CreateSub(frames, one));
  if (type->isVectorTy()) is_far = CreateIsNotNull(to_bits(is_far));

  llvm::BasicBlock* const fast = GetInsertBlock();
  llvm::Value* far = nullptr;
  llvm::BasicBlock* const slow = rarely(is_far, [&] {
    // A double's quotient of two 32-bit integers has the exact whole part.
    llvm::Type* const doubles = type->getWithNewType(getDoubleTy());
    llvm::Value* const divisor = CreateSelect(CreateIsNull(frames), one, frames);
    llvm::Value* const quotient =
        truncate(CreateFDiv(CreateSIToFP(frame, doubles), CreateSIToFP(divisor, doubles)));
    far = CreateSub(frame, CreateMul(quotient, frames));
  });
  llvm::PHINode* const result = CreatePHI(type, 2);
  result->addIncoming(near, fast);
  result->addIncoming(far, slow);
  return result;
}

llvm::Value* VectorBuilder::quotient(llvm::Value* count, llvm::Value* high, llvm::Value* low) {
  llvm::Type* const doubles = count->getType()->getWithNewType(getDoubleTy());
  llvm::Value* const divisor = CreateFAdd(CreateFPExt(high, doubles), CreateFPExt(low, doubles));
  return CreateFPTrunc(CreateFDiv(fence(CreateSIToFP(count, doubles)), divisor), high->getType());
}

llvm::Value* VectorBuilder::phase(llvm::Value* count, llvm::Value* period) {
  llvm::Type* const doubles = count->getType()->getWithNewType(getDoubleTy());
  llvm::Value* const cycles = CreateFDiv(fence(CreateSIToFP(count, doubles)), CreateFPExt(period, doubles));
  llvm::Value* const rounder = llvm::ConstantFP::get(doubles, double_rounder);
  return CreateFPTrunc(CreateFSub(cycles, CreateFSub(CreateFAdd(cycles, rounder), rounder)),
                       period->getType());
}

llvm::Value* VectorBuilder::truncate(llvm::Value* value) {
  return CreateFreeze(CreateFPToSI(value, value->getType()->getWithNewType(getInt32Ty())));
}

llvm::Value* VectorBuilder::floor(llvm::Value* value) {
  if (isa_ != Isa::sse2) return CreateUnaryIntrinsic(llvm::Intrinsic::floor, value);
  // SSE2 has no rounding instruction, and LLVM would call the C library for each lane.
  llvm::Type* const type = value->getType();
  llvm::Value* const whole = CreateSIToFP(truncate(value), type);
  llvm::Value* const below =
      CreateSelect(CreateFCmpOGT(whole, value), CreateFSub(whole, llvm::ConstantFP::get(type, 1)), whole);
  llvm::Value* const has_fraction =
      CreateFCmpOLT(CreateUnaryIntrinsic(llvm::Intrinsic::fabs, value), llvm::ConstantFP::get(type, 0x1p23));
  return CreateSelect(has_fraction, CreateCopySign(below, value), value);
}

void VectorBuilder::store_compressed(llvm::Value* address, llvm::Value* values, llvm::Value* bits) {
  values = CreateBitCast(values, type_of(ir::Type::integer, true));
  // With no variable shuffle, store every lane and step past only the wanted ones.
  const unsigned step = isa_ == Isa::avx512 || isa_ == Isa::avx2 ? native_lanes_ : 1;
  for (unsigned first = 0; first < lanes_; first += step) {
    llvm::Value* const some_bits = CreateAnd(CreateLShr(bits, first), (1U << step) - 1);
    llvm::Value* const some =
        step == 1
            ? CreateExtractElement(values, first)
            : compress(CreateShuffleVector(values, llvm::createSequentialMask(first, step, 0)), some_bits);
    CreateAlignedStore(some, address, llvm::Align(4));
    address = CreateGEP(getInt32Ty(), address, CreateUnaryIntrinsic(llvm::Intrinsic::ctpop, some_bits));
  }
}

/// In a register, since compressing straight to memory is microcoded on some processors.
llvm::Value* VectorBuilder::compress(llvm::Value* values, llvm::Value* bits) {
  if (isa_ == Isa::avx2)
    return CreateIntrinsic(values->getType(), llvm::Intrinsic::x86_avx2_permd, {values, permutation(bits)});
  llvm::Value* const mask =
      CreateBitCast(CreateTrunc(bits, getInt16Ty()), values->getType()->getWithNewBitWidth(1));
  return CreateIntrinsic(values->getType(), llvm::Intrinsic::x86_avx512_mask_compress,
                         {values, values, mask});
}

/// The lanes in `bits`, moved to the front.
llvm::Value* VectorBuilder::permutation(llvm::Value* bits) {
  llvm::GlobalVariable* table = module_.getNamedGlobal("permutations");
  if (table == nullptr) {
    const llvm::ArrayRef bytes(compressing_shuffles[0].data(), sizeof compressing_shuffles);
    llvm::Constant* const data = llvm::ConstantDataArray::get(getContext(), bytes);
    table = new llvm::GlobalVariable(module_, data->getType(), true, llvm::GlobalValue::PrivateLinkage, data,
                                     "permutations");
  }
  llvm::Type* const row = llvm::FixedVectorType::get(getInt8Ty(), 8);
  return CreateZExt(CreateAlignedLoad(row, CreateGEP(row, table, bits), llvm::Align(1)),
                    row->getWithNewBitWidth(32));
}

void VectorBuilder::call_pointer(llvm::Value* function, llvm::ArrayRef<llvm::Value*> arguments) {
  llvm::SmallVector<llvm::Type*> types;
  for (llvm::Value* argument : arguments) types.push_back(argument->getType());
  CreateCall(llvm::FunctionType::get(getVoidTy(), types, false), function, arguments);
}

void VectorBuilder::count_up(llvm::Value* end, unsigned step,
                             llvm::function_ref<void(llvm::Value*)> emit_body) {
  llvm::BasicBlock *const before = GetInsertBlock(), *const loop = add_block("lanes");
  CreateBr(loop);
  SetInsertPoint(loop);
  llvm::PHINode* const count = CreatePHI(getInt64Ty(), 2, "lane");
  count->addIncoming(getInt64(0), before);
  emit_body(count);
  llvm::Value* const next = CreateNUWAdd(count, getInt64(step));
  count->addIncoming(next, GetInsertBlock());
  llvm::BasicBlock* const done = add_block("done");
  CreateCondBr(CreateICmpULT(next, end), loop, done);
  SetInsertPoint(done);
}

void VectorBuilder::for_each_bit(llvm::Value* bits, llvm::function_ref<void(llvm::Value*)> emit_body) {
  llvm::BasicBlock *const before = GetInsertBlock(), *const loop = add_block("bits"),
                          *const done = add_block("done");
  CreateCondBr(CreateIsNotNull(bits), loop, done);
  SetInsertPoint(loop);
  llvm::PHINode* const left = CreatePHI(bits->getType(), 2);
  left->addIncoming(bits, before);
  emit_body(CreateBinaryIntrinsic(llvm::Intrinsic::cttz, left, getTrue()));
  llvm::Value* const next = CreateAnd(left, CreateSub(left, llvm::ConstantInt::get(bits->getType(), 1)));
  left->addIncoming(next, GetInsertBlock());
  CreateCondBr(CreateIsNotNull(next), loop, done);
  SetInsertPoint(done);
}

llvm::BasicBlock* VectorBuilder::rarely(llvm::Value* condition, llvm::function_ref<void()> emit_rare) {
  llvm::BasicBlock *rare = add_block("rare"), *const after = add_block("after");
  CreateCondBr(condition, rare, after, llvm::MDBuilder(getContext()).createUnlikelyBranchWeights());
  SetInsertPoint(rare);
  emit_rare();
  rare = GetInsertBlock();
  CreateBr(after);
  SetInsertPoint(after);
  return rare;
}

}  // namespace sparkjit::jit
