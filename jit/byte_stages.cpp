#include "byte_stages.hpp"

#include "loop_plan.hpp"
#include "ranges.hpp"

namespace sparkjit::jit {

using ir::Instruction;
using ir::Level;
using ir::Op;
using ir::ValueId;
using llvm::Value;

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
                       const std::vector<Value*>& values)
    : variant_(variant),
      code_(variant.function.code),
      build_(build),
      access_(access),
      values_(values),
      type_(llvm::FixedVectorType::get(build.getInt8Ty(), lanes)),
      is_early_(code_.size()),
      is_exact_(code_.size()),
      is_taken_over_(code_.size()),
      stages_(code_.size()),
      bytes_(code_.size()),
      buffers_(code_.size()) {
  find_early_values();
  assign_stages();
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
    is_taken_over_[id] = is_byte_effect || (wants_words[id] && is_exact_[id] && instruction.op != Op::array);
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

void ByteStages::emit_before(Value* lane) {
  lane_ = lane;
  for (ValueId id = 0; id < code_.size(); ++id) {
    if (stages_[id] == Stage::words) buffers_[id] = make_buffer(sizeof(Word));
    if (stages_[id] != Stage::before) continue;
    bytes_[id] = emit(id);
    if (is_taken_over_[id]) build_.CreateStore(bytes_[id], buffers_[id] = make_buffer(1));
  }
}

void ByteStages::emit_after() {
  for (ValueId id = 0; id < code_.size(); ++id) {
    if (stages_[id] == Stage::after) bytes_[id] = emit(id);
    if (stages_[id] == Stage::words)
      bytes_[id] = build_.CreateTrunc(
          build_.CreateAlignedLoad(type_->getWithNewBitWidth(32), buffers_[id], llvm::Align(lanes)), type_);
  }
}

Value* ByteStages::load_words(ValueId id, Value* offset) {
  if (stages_[id] != Stage::before) return nullptr;
  llvm::Type* const words = build_.type_of(ir::Type::integer, true);
  Value* const some =
      build_.CreateAlignedLoad(words->getWithNewBitWidth(8),
                               build_.CreateGEP(build_.getInt8Ty(), buffers_[id], offset), llvm::Align(1));
  return build_.CreateIntCast(some, words, code_[id].type == ir::Type::mask);
}

void ByteStages::offer_words(ValueId id, Value* words, Value* offset) {
  if (stages_[id] != Stage::words) return;
  build_.CreateAlignedStore(variant_.levels[id] == Level::lane ? words : build_.splat(words),
                            build_.CreateGEP(build_.getInt32Ty(), buffers_[id], offset), llvm::Align(lanes));
}

Value* ByteStages::emit(ValueId id) {
  const Instruction& instruction = code_[id];
  const auto input = [&](std::size_t n) { return bytes(instruction.arguments[n]); };
  const auto address = [&] { return access_.array_address(instruction.index, Encoding::narrow, lane_); };
  switch (instruction.op) {
    case Op::array: return build_.CreateAlignedLoad(type_, address(), llvm::Align(1));
    case Op::store_array: return build_.CreateAlignedStore(input(0), address(), llvm::Align(1));
    case Op::mark:
      return build_.CreateAlignedStore(
          build_.CreateBitCast(build_.CreateIsNeg(input(0)), build_.getIntNTy(lanes)),
          access_.bits_address(access_.mark_address(instruction.index), lane_), llvm::Align(1));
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
    return build_.CreateVectorSplat(lanes, build_.CreateSExtOrTrunc(values_[id], build_.getInt8Ty()));
  });
}

Value* ByteStages::make_buffer(unsigned bytes_per_lane) {
  return build_.stack_memory(bytes_per_lane * lanes);
}

}  // namespace sparkjit::jit
