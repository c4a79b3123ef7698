#include "byte_stages.hpp"

#include <numeric>
#include <set>

#include "loop_plan.hpp"
#include "ranges.hpp"

namespace sparkjit::jit {

using ir::Instruction;
using ir::Level;
using ir::Op;
using ir::ValueId;
using llvm::Value;

namespace {

constexpr unsigned bytes_in_a_vector = 32, words_in_a_vector = 8, lanes_in_a_run = 64 * words_in_a_vector;

/// A column is loaded as cheaply as a buffer is, and a negation joins the instruction that uses it.
bool is_free_in_words(const Instruction& instruction) {
  return instruction.op == Op::array || instruction.op == Op::bit_xor;
}

}  // namespace

std::optional<ByteComparison> ByteComparison::find(const std::vector<Instruction>& code, ValueId id,
                                                   llvm::function_ref<bool(ValueId)> is_byte) {
  const Op op = code[id].op;
  if (op != Op::equal && op != Op::less && op != Op::less_equal && op != Op::below) return std::nullopt;
  const ValueId a = code[id].arguments[0], b = code[id].arguments[1];
  if (code[a].type != ir::Type::integer || !is_byte(b)) return std::nullopt;
  if (is_byte(a)) return ByteComparison{a, b};
  // A test for a range of waits.
  if (op != Op::below || code[a].op != Op::add || code[b].op != Op::constant) return std::nullopt;
  const Instruction& addend = code[code[a].arguments[1]];
  const Word first = 0U - addend.index;
  if (addend.op != Op::constant || !is_byte(code[a].arguments[0]) ||
      std::uint64_t{first} + code[b].index > UINT8_MAX)
    return std::nullopt;
  return ByteComparison{code[a].arguments[0], b, first};
}

Value* ByteComparison::emit(VectorBuilder& build, Op op, llvm::function_ref<Value*(ValueId)> bytes) const {
  Value* left = bytes(a);
  if (offset != 0) left = build.CreateSub(left, llvm::ConstantInt::get(left->getType(), offset));
  return build.CreateICmp(op == Op::equal        ? llvm::CmpInst::ICMP_EQ
                          : op == Op::less_equal ? llvm::CmpInst::ICMP_ULE
                                                 : llvm::CmpInst::ICMP_ULT,
                          left, bytes(b));
}

ByteStages::ByteStages(const ir::Variant& variant, VectorBuilder& build, CallAccess& access,
                       std::vector<Value*>& values)
    : variant_(variant),
      code_(variant.function.code),
      build_(build),
      access_(access),
      values_(values),
      type_(llvm::FixedVectorType::get(build.getInt8Ty(), bytes_in_a_vector)),
      is_early_(code_.size()),
      is_exact_(code_.size()),
      is_taken_over_(code_.size()),
      is_waking_result_(code_.size()),
      stages_(code_.size()),
      buffered_bytes_(code_.size()),
      bytes_(code_.size()),
      buffers_(code_.size()) {
  find_early_values();
  assign_stages();
  std::vector<Availability> availability(code_.size(), Availability::in_words);
  for (ValueId id = 0; id < code_.size(); ++id) {
    if (stages_[id] == Stage::before || stages_[id] == Stage::after)
      availability[id] = !is_exact_[id]                ? Availability::only_in_bytes
                         : code_[id].op == Op::bit_xor ? Availability::in_words
                                                       : Availability::at_hand;
  }
  waking_ = find_waking_work(variant, availability);
  for (const WakingWork& waking : waking_) {
    for (const ValueId id : waking.results) is_waking_result_[id] = true;
  }
  size_buffers();
}

void ByteStages::find_early_values() {
  const std::vector<Encoding> encodings = ir::encodings_by_column(variant_.columns);
  ir::Ranges ranges(code_, encodings);
  for (ValueId id = 0; id < code_.size(); ++id) {
    const Instruction& instruction = code_[id];
    const bool is_mask = instruction.type == ir::Type::mask;
    if (instruction.type != ir::Type::integer && !is_mask) continue;
    const bool is_logic = is_mask && (instruction.op == Op::bit_and || instruction.op == Op::bit_or ||
                                      instruction.op == Op::bit_xor);
    is_early_[id] =
        variant_.levels[id] == Level::block ||
        (instruction.op == Op::array && encodings[instruction.index] == Encoding::narrow) ||
        ((is_logic || keeps_low_bytes(instruction)) &&
         std::ranges::all_of(instruction.inputs(), [&](ValueId input) { return is_early_[input]; })) ||
        comparison(id);
    const std::optional<ir::Range> range = ranges.of(id);
    is_exact_[id] = is_early_[id] && (is_mask || (range && range->is_within(0, UINT8_MAX)));
  }
}

void ByteStages::assign_stages() {
  std::vector<bool> wants_bytes(code_.size()), wants_words(code_.size());
  for (ValueId id = code_.size(); id-- > 0;) {
    const Instruction& instruction = code_[id];
    if (variant_.levels[id] == Level::block) continue;
    const bool is_byte_effect =
        (instruction.op == Op::store_array && variant_.use_of(instruction.index).after == Encoding::narrow) ||
        (instruction.op == Op::mark && is_early_[instruction.arguments[0]]);
    is_taken_over_[id] =
        is_byte_effect || (wants_words[id] && is_exact_[id] && !is_free_in_words(instruction));
    if (is_taken_over_[id] || wants_bytes[id]) {
      const bool is_late = is_byte_effect || (keeps_low_bytes(instruction) && !wants_words[id]);
      stages_[id] = is_early_[id] ? Stage::before : is_late ? Stage::after : Stage::words;
    }
    if (stages_[id] == Stage::before || stages_[id] == Stage::after) {
      for (const ValueId input : instruction.inputs()) wants_bytes[input] = true;
    }
    if (!is_taken_over_[id] &&
        (wants_words[id] || stages_[id] == Stage::words || instruction.type == ir::Type::none)) {
      for (const ValueId input : instruction.inputs()) wants_words[input] = true;
    }
  }
}

std::optional<ByteComparison> ByteStages::comparison(ValueId id) const {
  return ByteComparison::find(code_, id, [&](ValueId input) { return is_exact_[input]; });
}

void ByteStages::size_buffers() {
  for (ValueId id = 0; id < code_.size(); ++id) {
    if (stages_[id] == Stage::words || is_waking_result_[id]) buffered_bytes_[id] = sizeof(Word);
    if (stages_[id] == Stage::before && is_taken_over_[id]) buffered_bytes_[id] = 1;
    if (stages_[id] != Stage::after) continue;
    for (const ValueId input : code_[id].inputs()) {
      if (stages_[input] == Stage::before) buffered_bytes_[input] = 1;
    }
  }
}

bool ByteStages::is_small() const {
  constexpr std::size_t most_bytes = 20 << 10;
  return lanes_in_a_run * std::accumulate(buffered_bytes_.begin(), buffered_bytes_.end(), std::size_t{0}) <=
         most_bytes;
}

void ByteStages::emit_loops(Value* lanes, EmitWords emit_words) {
  for (ValueId id = 0; id < code_.size(); ++id) {
    if (buffered_bytes_[id] > 0) buffers_[id] = build_.stack_memory(lanes_in_a_run * buffered_bytes_[id]);
  }
  if (!waking_.empty()) waking_vectors_ = build_.stack_memory(waking_.size() * sizeof(std::uint64_t));
  build_.count_up(lanes, lanes_in_a_run, [&](Value* first) {
    first_lane_ = first;
    Value* const count = build_.CreateBinaryIntrinsic(llvm::Intrinsic::umin, build_.CreateSub(lanes, first),
                                                      build_.getInt64(lanes_in_a_run));
    for (std::size_t n = 0; n < waking_.size(); ++n)
      build_.CreateStore(build_.getInt64(0), access_.at(waking_vectors_, n * sizeof(std::uint64_t)));
    build_.count_up(count, bytes_in_a_vector, [&](Value* offset) { emit_before(offset); });
    for (std::size_t n = 0; n < waking_.size(); ++n) emit_waking(n, emit_words);
    build_.count_up(count, words_in_a_vector, [&](Value* offset) {
      prefetch_next_run(offset);
      emit_rest(offset, emit_words);
    });
    build_.count_up(count, bytes_in_a_vector, [&](Value* offset) { emit_after(offset); });
  });
}

/// Waking work comes first and reads here and there, which the processor cannot foresee.
void ByteStages::prefetch_next_run(Value* offset) {
  std::set<ColumnId> columns;
  for (const WakingWork& waking : waking_) {
    for (const ValueId id : waking.work) {
      if (code_[id].op == Op::array && variant_.use_of(code_[id].index).before == Encoding::wide)
        columns.insert(code_[id].index);
    }
  }

  Value* const lane =
      build_.CreateAdd(build_.CreateAdd(first_lane_, offset), build_.getInt64(lanes_in_a_run));
  for (const ColumnId column : columns) build_.prefetch(access_.array_address(column, Encoding::wide, lane));
}

void ByteStages::emit_before(Value* offset) {
  for (ValueId id = 0; id < code_.size(); ++id) {
    if (stages_[id] != Stage::before) continue;
    bytes_[id] = emit_bytes(id, offset);
    if (buffers_[id] != nullptr) build_.CreateStore(bytes_[id], buffer(id, offset));
  }
  constexpr unsigned vectors = bytes_in_a_vector / words_in_a_vector;
  for (std::size_t n = 0; n < waking_.size(); ++n) {
    Value* const mask = bytes_[waking_[n].mask];
    Value* const has_any = build_.CreateIsNotNull(
        build_.CreateBitCast(waking_[n].is_where_set ? mask : build_.CreateNot(mask),
                             llvm::FixedVectorType::get(build_.getInt64Ty(), vectors)));
    Value* const bits =
        build_.CreateZExt(build_.CreateBitCast(has_any, build_.getIntNTy(vectors)), build_.getInt64Ty());
    Value* const address = access_.at(waking_vectors_, n * sizeof(std::uint64_t));
    build_.CreateStore(build_.CreateOr(build_.CreateLoad(build_.getInt64Ty(), address),
                                       build_.CreateShl(bits, build_.CreateLShr(offset, 3))),
                       address);
  }
}

void ByteStages::emit_waking(std::size_t n, EmitWords emit_words) {
  Value* const vectors =
      build_.CreateLoad(build_.getInt64Ty(), access_.at(waking_vectors_, n * sizeof(std::uint64_t)));
  build_.for_each_bit(vectors, [&](Value* vector) {
    Value* const offset = build_.CreateShl(vector, 3);
    Value* const lane = build_.CreateNUWAdd(first_lane_, offset);
    for (const ValueId id : waking_[n].work)
      is_taken_over_[id] ? load_from_bytes(id, offset) : emit_words(id, lane);
    for (const ValueId id : waking_[n].results) store_words(id, offset);
  });
}

void ByteStages::emit_rest(Value* offset, EmitWords emit_words) {
  Value* const lane = build_.CreateNUWAdd(first_lane_, offset);
  for (ValueId id = 0; id < code_.size(); ++id) {
    if (variant_.levels[id] == Level::block) continue;
    if (is_taken_over_[id]) {
      if (stages_[id] == Stage::before) load_from_bytes(id, offset);
    } else if (is_waking_result_[id]) {
      // The work that it needs is still emitted here, and LLVM drops it.
      values_[id] = build_.CreateLoad(build_.type_of(code_[id].type, true), buffer(id, offset));
    } else {
      emit_words(id, lane);
      if (stages_[id] == Stage::words) store_words(id, offset);
    }
  }
}

void ByteStages::emit_after(Value* offset) {
  for (ValueId id = 0; id < code_.size(); ++id) {
    if (stages_[id] == Stage::after) bytes_[id] = emit_bytes(id, offset);
    if (stages_[id] == Stage::before && buffers_[id] != nullptr)
      bytes_[id] = build_.CreateLoad(type_, buffer(id, offset));
    if (stages_[id] == Stage::words)
      bytes_[id] =
          build_.CreateTrunc(build_.CreateAlignedLoad(type_->getWithNewBitWidth(32), buffer(id, offset),
                                                      llvm::Align(bytes_in_a_vector)),
                             type_);
  }
}

void ByteStages::load_from_bytes(ValueId id, Value* offset) {
  llvm::Type* const words = build_.type_of(ir::Type::integer, true);
  values_[id] = build_.CreateIntCast(build_.CreateLoad(words->getWithNewBitWidth(8), buffer(id, offset)),
                                     words, code_[id].type == ir::Type::mask);
}

void ByteStages::store_words(ValueId id, Value* offset) {
  build_.CreateStore(variant_.levels[id] == Level::lane ? values_[id] : build_.splat(values_[id]),
                     buffer(id, offset));
}

Value* ByteStages::buffer(ValueId id, Value* offset) {
  return build_.CreateGEP(build_.getIntNTy(8 * buffered_bytes_[id]), buffers_[id], offset);
}

Value* ByteStages::emit_bytes(ValueId id, Value* offset) {
  const Instruction& instruction = code_[id];
  Value* const lane = build_.CreateNUWAdd(first_lane_, offset);
  const auto input = [&](std::size_t n) { return bytes(instruction.arguments[n]); };
  const auto address = [&] { return access_.array_address(instruction.index, Encoding::narrow, lane); };
  switch (instruction.op) {
    case Op::array: return build_.CreateAlignedLoad(type_, address(), llvm::Align(1));
    case Op::store_array: return build_.CreateAlignedStore(input(0), address(), llvm::Align(1));
    case Op::mark:
      return build_.CreateAlignedStore(
          build_.CreateBitCast(build_.CreateIsNeg(input(0)), build_.getIntNTy(bytes_in_a_vector)),
          access_.bits_address(access_.mark_address(instruction.index), lane), llvm::Align(1));
    case Op::select: return build_.CreateSelect(build_.CreateIsNeg(input(0)), input(1), input(2));
    case Op::add: return build_.CreateAdd(input(0), input(1));
    case Op::sub: return build_.CreateSub(input(0), input(1));
    case Op::bit_and: return build_.CreateAnd(input(0), input(1));
    case Op::bit_or: return build_.CreateOr(input(0), input(1));
    case Op::bit_xor: return build_.CreateXor(input(0), input(1));
    default:
      return build_.CreateSExt(
          comparison(id).value().emit(build_, instruction.op, [&](ValueId side) { return bytes(side); }),
          type_);
  }
}

Value* ByteStages::bytes(ValueId id) {
  if (bytes_[id] != nullptr) return bytes_[id];
  return bytes_[id] = access_.hoisted([&] {
    return build_.CreateVectorSplat(bytes_in_a_vector,
                                    build_.CreateSExtOrTrunc(values_[id], build_.getInt8Ty()));
  });
}

}  // namespace sparkjit::jit
