#include "emit_kernel.hpp"

#include <llvm/IR/MDBuilder.h>
#include <llvm/IR/Module.h>

#include "byte_stages.hpp"
#include "loop_plan.hpp"
#include "vector_builder.hpp"

namespace sparkjit::jit {
namespace {

using ir::Instruction;
using ir::Level;
using ir::Op;
using ir::ValueId;
using llvm::Value;

constexpr std::uint32_t longest_basic_block = 400;
constexpr unsigned cache_line = 64, prefetch_lanes = 256;

class Emitter {
 public:
  Emitter(llvm::Function& function, const ir::Variant& variant, Isa isa)
      : variant_(variant),
        code_(variant.function.code),
        plan_(variant, isa),
        isa_(isa),
        build_(function, isa, plan_.vectors_per_round),
        access_(build_, function.getArg(0)),
        values_(code_.size()),
        splats_(code_.size()) {}

  void emit() {
    std::uint32_t rows = 0;
    for (const Instruction& instruction : code_)
      rows = std::max(rows, instruction.op == Op::call ? instruction.slot : 0);
    if (rows > 0) call_rows_ = build_.stack_memory(rows * sizeof(CallRow));
    for (ValueId id = 0; id < code_.size(); ++id) {
      if (level(id) == Level::block) emit_in_turn(id);
    }
    if (std::ranges::any_of(variant_.levels, [](Level level) { return level != Level::block; }))
      emit_lane_loop();
    build_.CreateRetVoid();
  }

 private:
  /// An open skip or loop. `entry` is the block that branches into it.
  struct Region {
    llvm::BasicBlock* entry;
    llvm::BasicBlock* target;  // Where a skip goes on, or where a loop starts.
    std::vector<std::pair<llvm::PHINode*, Value*>> carried;
  };

  void emit_lane_loop() {
    Value* const lanes =
        build_.CreateZExt(access_.load_word(access_.call, offsetof(KernelCall, lanes)), build_.getInt64Ty());
    all_live_ = access_.load_pointer(access_.call, offsetof(KernelCall, live));
    llvm::BasicBlock* const start = build_.add_block("start");
    access_.enter_loop(build_.CreateBr(start));
    build_.SetInsertPoint(start);

    if (plan_.has_byte_stages) {
      ByteStages stages(variant_, build_, access_, values_);
      if (stages.is_small())
        return stages.emit_loops(lanes, [&](ValueId id, Value* lane) { emit_at(id, lane); });
    }
    build_.count_up(lanes, build_.lanes(), [&](Value* lane) {
      for (ValueId id = 0; id < code_.size(); ++id) {
        if (level(id) != Level::block) emit_at(id, lane);
      }
    });
  }

  void emit_at(ValueId id, Value* lane) {
    if (std::exchange(lane_, lane) != lane && plan_.needs_live_lanes) live_ = load_live();
    if (!plan_.is_loaded_late[id]) emit_in_turn(id);
  }

  /// LLVM takes quadratic time over a basic block, so a long one is cut with a branch that is never taken.
  void emit_in_turn(ValueId id) {
    if (std::exchange(last_block_, build_.GetInsertBlock()) != build_.GetInsertBlock()) block_length_ = 0;
    if (++block_length_ > longest_basic_block && code_[id].op != Op::merge && code_[id].op != Op::carry)
      build_.rarely(build_.CreateIsNull(access_.call),
                    [&] { build_.CreateIntrinsic(llvm::Intrinsic::trap, {}, {}); });
    values_[id] = emit(id);
  }

  Value* emit(ValueId id) {
    const Instruction& instruction = code_[id];
    const bool is_vector = level(id) == Level::lane;
    switch (instruction.op) {
      case Op::constant: return constant(instruction);
      case Op::parameter:
        return build_.CreateLoad(
            type_of(id), access_.at(access_.load_pointer(access_.call, offsetof(KernelCall, parameters)),
                                    instruction.index * sizeof(Word)));
      case Op::base: return build_.CreateLoad(type_of(id), access_.base_address(instruction.index));
      case Op::unchanged:
        return build_.CreateIsNotNull(access_.load_word(access_.call, offsetof(KernelCall, is_unchanged)));
      case Op::array: return load_array(id);
      case Op::lane:
        return build_.CreateAdd(build_.splat(build_.CreateTrunc(lane_, build_.getInt32Ty())),
                                build_.CreateStepVector(type_of(id)));
      case Op::lookup: return lookup(id);
      case Op::store_base: return build_.CreateStore(input(id, 0), access_.base_address(instruction.index));
      case Op::store_array: return store_array(id);
      case Op::mark: return mark(id);
      case Op::argument:
        return build_.CreateAlignedStore(input(id, 0), call_row(instruction.slot), llvm::Align(4));
      case Op::call: return ask(id);
      case Op::answer:
        return build_.CreateAlignedLoad(type_of(id), call_row(instruction.slot), llvm::Align(4));
      case Op::field: return field(id);
      case Op::push: return push(id);
      case Op::skip: return begin_skip(id);
      case Op::end_skip: return end_skip();
      case Op::merge: return level(id) == Level::block ? input(id, 1) : merge(id);
      case Op::loop: return begin_loop();
      case Op::carry: return carry(id);
      case Op::next:
        regions_.back().carried.emplace_back(llvm::cast<llvm::PHINode>(values_[instruction.arguments[0]]),
                                             input(id, 1));
        return nullptr;
      case Op::again: return end_loop(id);
      case Op::quotient: return build_.quotient(input(id, 0), input(id, 1), input(id, 2));
      case Op::select:
        return build_.CreateSelect(is_vector ? build_.to_condition(input(id, 0)) : input(id, 0), input(id, 1),
                                   input(id, 2));
      case Op::sqrt: return build_.CreateUnaryIntrinsic(llvm::Intrinsic::sqrt, input(id, 0));
      case Op::floor: return build_.floor(input(id, 0));
      case Op::to_float: return build_.CreateSIToFP(input(id, 0), type_of(id));
      case Op::truncate: return build_.truncate(input(id, 0));
      case Op::reinterpret: return build_.CreateBitCast(input(id, 0), type_of(id));
      case Op::add: return binary(id, llvm::Instruction::Add, llvm::Instruction::FAdd);
      case Op::sub: return binary(id, llvm::Instruction::Sub, llvm::Instruction::FSub);
      case Op::mul: return multiply(id);
      case Op::div: return binary(id, llvm::Instruction::FDiv, llvm::Instruction::FDiv);
      case Op::fused: return fused(id);
      case Op::mul_high: return build_.mul_high(input(id, 0), input(id, 1));
      case Op::wrap: return build_.wrap(input(id, 0), input(id, 1));
      case Op::phase: return build_.phase(input(id, 0), input(id, 1));
      case Op::bit_and: return build_.CreateAnd(input(id, 0), input(id, 1));
      case Op::bit_or: return build_.CreateOr(input(id, 0), input(id, 1));
      case Op::bit_xor: return build_.CreateXor(input(id, 0), input(id, 1));
      case Op::shift_left: return build_.CreateShl(input(id, 0), input(id, 1));
      case Op::shift_right: return build_.CreateLShr(input(id, 0), input(id, 1));
      case Op::equal: return compare(id, llvm::CmpInst::ICMP_EQ, llvm::CmpInst::FCMP_OEQ);
      case Op::less: return compare(id, llvm::CmpInst::ICMP_SLT, llvm::CmpInst::FCMP_OLT);
      case Op::less_equal: return compare(id, llvm::CmpInst::ICMP_SLE, llvm::CmpInst::FCMP_OLE);
      case Op::below: return compare(id, llvm::CmpInst::ICMP_ULT, llvm::CmpInst::FCMP_ULT);
      case Op::load:
      case Op::store: break;
    }
    throw std::logic_error("a function was compiled before it was specialised");
  }

  /// LLVM works out arithmetic on whatever it finds to be constant, such as each side of a select, and
  /// then leaves denormals unflushed. So unless one operand is unknown to it anyway, one is hidden.
  std::array<Value*, 2> operands_that_cannot_fold(ValueId id) {
    std::array operands{input(id, 0), input(id, 1)};
    if (code_[id].type == ir::Type::real &&
        std::ranges::none_of(code_[id].inputs(), [&](ValueId input) { return is_unknown(input); })) {
      Value*& hidden = operands[llvm::isa<llvm::Constant>(operands[0]) ? 1 : 0];
      hidden = build_.fence(hidden);
    }
    return operands;
  }

  bool is_unknown(ValueId id, int depth = 3) const {
    constexpr std::array sources{Op::array, Op::base, Op::lookup, Op::parameter, Op::add,
                                 Op::sub,   Op::mul,  Op::div,    Op::fused};
    if (code_[id].op != Op::select && code_[id].op != Op::merge)
      return std::ranges::count(sources, code_[id].op) > 0;
    return depth > 0 && std::ranges::all_of(code_[id].inputs().last(2),
                                            [&](ValueId arm) { return is_unknown(arm, depth - 1); });
  }

  Value* binary(ValueId id, llvm::Instruction::BinaryOps on_integers,
                llvm::Instruction::BinaryOps on_floats) {
    const auto [a, b] = operands_that_cannot_fold(id);
    return build_.CreateBinOp(a->getType()->isFPOrFPVectorTy() ? on_floats : on_integers, a, b);
  }

  /// LLVM would turn a product with 3, 5, 7 or 9 into two instructions, so on AVX2 that factor is hidden.
  Value* multiply(ValueId id) {
    const Instruction& factor = code_[code_[id].arguments[1]];
    const bool is_hidden = isa_ == Isa::avx2 && level(id) == Level::lane &&
                           factor.type == ir::Type::integer && factor.op == Op::constant &&
                           factor.index % 2 == 1 && factor.index <= 9;
    if (!is_hidden) return binary(id, llvm::Instruction::Mul, llvm::Instruction::FMul);
    Value*& hidden = hidden_factors_[factor.index];
    if (hidden == nullptr)
      hidden = access_.hoisted([&] {
        return build_.CreateBitCast(
            build_.fence(build_.CreateBitCast(input(id, 1), build_.type_of(ir::Type::real, true))),
            type_of(id));
      });
    return build_.CreateMul(input(id, 0), hidden);
  }

  Value* fused(ValueId id) {
    const auto [a, b] = operands_that_cannot_fold(id);
    return build_.fused(a, b, input(id, 2));
  }

  Value* compare(ValueId id, llvm::CmpInst::Predicate on_integers, llvm::CmpInst::Predicate on_floats) {
    if (isa_ == Isa::avx512 && level(id) == Level::lane) {
      if (const auto on_bytes =
              ByteComparison::find(code_, id, [&](ValueId side) { return as_byte(side) != nullptr; }))
        return on_bytes->emit(build_, code_[id].op, [&](ValueId side) { return as_byte(side); });
    }
    Value* const a = input(id, 0);
    return build_.to_mask(
        build_.CreateCmp(a->getType()->isFPOrFPVectorTy() ? on_floats : on_integers, a, input(id, 1)));
  }

  /// A value as bytes, or null unless it is a column of them or a constant that fits one.
  Value* as_byte(ValueId id) {
    const Instruction& instruction = code_[id];
    if (instruction.type != ir::Type::integer) return nullptr;
    if (instruction.op == Op::constant)
      return instruction.index <= UINT8_MAX ? llvm::ConstantInt::get(byte_type(), instruction.index)
                                            : nullptr;
    return instruction.op == Op::array && is_narrow(id)
               ? llvm::cast<llvm::ZExtInst>(values_[id])->getOperand(0)
               : nullptr;
  }

  Value* store_array(ValueId id) {
    const Encoding encoding = variant_.use_of(code_[id].index).after;
    return build_.CreateAlignedStore(input(id, 0), access_.array_address(code_[id].index, encoding, lane_),
                                     llvm::Align(static_cast<unsigned>(encoding)));
  }

  Value* constant(const Instruction& instruction) {
    if (instruction.type == ir::Type::mask) return build_.getInt1(instruction.index != 0);
    return build_.CreateBitCast(build_.getInt32(instruction.index), build_.type_of(instruction.type, false));
  }

  Value* load_array(ValueId id) {
    const ColumnId column = code_[id].index;
    const Encoding encoding = variant_.use_of(column).before;
    Value* const address = access_.array_address(column, encoding, lane_);

    if (plan_.prefetches) prefetch(address, static_cast<unsigned>(encoding));
    if (encoding == Encoding::wide) return build_.CreateAlignedLoad(type_of(id), address, llvm::Align(4));
    return build_.CreateZExt(build_.CreateAlignedLoad(byte_type(), address, llvm::Align(1)), type_of(id));
  }

  void prefetch(Value* address, unsigned bytes_per_lane) {
    for (unsigned offset = 0; offset < bytes_per_lane * build_.lanes(); offset += cache_line) {
      build_.prefetch(access_.at(address, bytes_per_lane * prefetch_lanes + offset));
    }
  }

  Value* lookup(ValueId id) {
    const bool is_vector = level(id) == Level::lane;
    const std::size_t offset = code_[id].index * sizeof(Table);
    Value* const tables =
        access_.hoisted([&] { return access_.load_pointer(access_.call, offsetof(KernelCall, tables)); });
    Value* const data =
        access_.hoisted([&] { return access_.load_pointer(tables, offset + offsetof(Table, data)); });
    Value* const last = access_.hoisted([&] {
      Value* const word = access_.load_word(tables, offset + offsetof(Table, last));
      return is_vector ? build_.splat(word) : word;
    });
    Value* const index = build_.CreateBinaryIntrinsic(llvm::Intrinsic::umin, input(id, 0), last);
    Value* const address = build_.CreateGEP(build_.getInt32Ty(), data, index);
    if (is_vector) return build_.CreateMaskedGather(type_of(id), address, llvm::Align(4));
    return build_.CreateLoad(type_of(id), address);
  }

  Value* mark(ValueId id) {
    Value* const words = access_.mark_address(code_[id].index);
    if (level(id) == Level::block)
      return build_.CreateStore(build_.CreateZExt(input(id, 0), build_.getInt64Ty()), words);
    return build_.CreateStore(
        build_.CreateTrunc(build_.to_bits(input(id, 0)), build_.getIntNTy(build_.lanes())),
        access_.bits_address(words, lane_));
  }

  Value* field(ValueId id) {
    const Instruction& instruction = code_[id];
    Value* const queue = access_.queue_address(instruction.index);
    const auto find_start = [&] {
      Value* const capacity =
          build_.CreateZExt(access_.load_word(queue, offsetof(QueueBuffer, capacity)), build_.getInt64Ty());
      return build_.CreateGEP(build_.getInt32Ty(), access_.load_pointer(queue, offsetof(QueueBuffer, data)),
                              build_.CreateMul(capacity, build_.getInt64(instruction.slot)));
    };
    // Only a queue that is pushed in a loop can move.
    Value* const start =
        variant_.function.queues[instruction.index].in_loop ? find_start() : access_.hoisted(find_start);
    if (level(id) == Level::block) return build_.CreateStore(input(id, 0), start);
    Value* const count =
        build_.CreateZExt(access_.load_word(queue, offsetof(QueueBuffer, count)), build_.getInt64Ty());
    build_.store_compressed(build_.CreateGEP(build_.getInt32Ty(), start, count), input(id, 0),
                            live_bits(input(id, 1)));
    return nullptr;
  }

  Value* push(ValueId id) {
    Value* const queue = access_.queue_address(code_[id].index);
    Value* const added = build_.CreateTrunc(
        build_.CreateUnaryIntrinsic(llvm::Intrinsic::ctpop, live_bits(input(id, 0))), build_.getInt32Ty());
    Value* const count = build_.CreateAdd(access_.load_word(queue, offsetof(QueueBuffer, count)), added);
    build_.CreateStore(count, access_.at(queue, offsetof(QueueBuffer, count)));
    if (!variant_.function.queues[code_[id].index].in_loop) return nullptr;
    Value* const room = build_.CreateSub(access_.load_word(queue, offsetof(QueueBuffer, capacity)), count);
    build_.rarely(build_.CreateICmpULT(room, build_.getInt32(widest_vector)), [&] {
      build_.call_pointer(access_.load_pointer(queue, offsetof(QueueBuffer, grow)), {queue});
    });
    return nullptr;
  }

  Value* ask(ValueId id) {
    Value* const bits = live_bits(input(id, 0));
    llvm::BasicBlock *const asking = build_.add_block("ask"), *const after = build_.add_block("answered");
    build_.CreateCondBr(build_.CreateIsNotNull(bits), asking, after);
    build_.SetInsertPoint(asking);
    build_.call_pointer(access_.load_pointer(access_.call, offsetof(KernelCall, ask)),
                        {access_.call, build_.getInt32(code_[id].index),
                         build_.CreateTrunc(bits, build_.getInt32Ty()), call_rows_});
    build_.CreateBr(after);
    build_.SetInsertPoint(after);
    return nullptr;
  }

  Value* begin_skip(ValueId id) {
    Value* const wanted =
        level(id) == Level::lane ? build_.CreateIsNotNull(build_.to_bits(input(id, 0))) : input(id, 0);
    llvm::BasicBlock *const inside = build_.add_block("some"), *const after = build_.add_block("all");
    const bool is_rare = code_[id].index != 0;
    build_.CreateCondBr(
        wanted, inside, after,
        is_rare ? llvm::MDBuilder(build_.getContext()).createUnlikelyBranchWeights() : nullptr);
    regions_.push_back({build_.GetInsertBlock(), after});
    build_.SetInsertPoint(inside);
    for (auto [load, end] = plan_.loads_of_skip.equal_range(id); load != end; ++load)
      values_[load->second] = load_array(load->second);
    return nullptr;
  }

  Value* end_skip() {
    skipped_from_ = regions_.back().entry;
    finished_in_ = build_.GetInsertBlock();
    build_.CreateBr(regions_.back().target);
    build_.SetInsertPoint(regions_.back().target);
    regions_.pop_back();
    return nullptr;
  }

  Value* merge(ValueId id) {
    llvm::PHINode* const phi = add_phi(id, skipped_from_);
    phi->addIncoming(input_at_end_of(finished_in_, id, 1), finished_in_);
    return phi;
  }

  Value* begin_loop() {
    regions_.push_back({build_.GetInsertBlock(), build_.add_block("round")});
    build_.CreateBr(regions_.back().target);
    build_.SetInsertPoint(regions_.back().target);
    return nullptr;
  }

  Value* carry(ValueId id) { return add_phi(id, regions_.back().entry); }

  Value* end_loop(ValueId id) {
    Value* const again =
        level(id) == Level::lane ? build_.CreateIsNotNull(live_bits(input(id, 0))) : input(id, 0);
    for (const auto& [phi, next] : regions_.back().carried) phi->addIncoming(next, build_.GetInsertBlock());
    llvm::BasicBlock* const after = build_.add_block("settled");
    build_.CreateCondBr(again, regions_.back().target, after);
    build_.SetInsertPoint(after);
    regions_.pop_back();
    return nullptr;
  }

  llvm::PHINode* add_phi(ValueId id, llvm::BasicBlock* first_from) {
    llvm::BasicBlock* const block = build_.GetInsertBlock();
    llvm::PHINode* const phi = llvm::PHINode::Create(type_of(id), 2);
    phi->insertInto(block, block->getFirstNonPHIIt());
    phi->addIncoming(input_at_end_of(first_from, id, 0), first_from);
    return phi;
  }

  Value* input_at_end_of(llvm::BasicBlock* block, ValueId user, std::size_t n) {
    const llvm::IRBuilderBase::InsertPointGuard guard(build_);
    build_.SetInsertPoint(block->getTerminator());
    return input(user, n);
  }

  /// An argument, as a vector if its user needs one, and as bytes if that works on them.
  Value* input(ValueId user, std::size_t n) {
    const ValueId id = code_[user].arguments[n];
    const bool takes_bytes =
        plan_.has_byte_form[user] || (code_[user].op == Op::store_array && is_narrow(user));
    if (!takes_bytes || code_[id].type == ir::Type::mask) return whole_input(user, n);
    if (Value* const bytes = as_byte(id)) return bytes;
    if (level(id) == Level::block)
      return access_.hoisted(
          [&] { return build_.splat(build_.CreateTrunc(values_[id], build_.getInt8Ty())); });
    return build_.CreateTrunc(whole_input(user, n), byte_type());
  }

  Value* whole_input(ValueId user, std::size_t n) {
    const ValueId id = code_[user].arguments[n];
    if (level(user) != Level::lane || level(id) == Level::lane) return values_[id];
    if (level(id) == Level::vector) return build_.splat(values_[id]);
    if (splats_[id] == nullptr) splats_[id] = access_.hoisted([&] { return build_.splat(values_[id]); });
    return splats_[id];
  }

  Value* call_row(std::uint32_t row) { return access_.at(call_rows_, row * sizeof(CallRow)); }
  Value* load_live() {
    return build_.CreateZExt(
        build_.CreateLoad(build_.getIntNTy(build_.lanes()), access_.bits_address(all_live_, lane_)),
        build_.getInt64Ty());
  }
  Value* live_bits(Value* mask) {
    return build_.CreateAnd(build_.to_bits(mask), live_ != nullptr ? live_ : load_live());
  }
  Level level(ValueId id) const { return variant_.levels[id]; }
  bool is_narrow(ValueId id) const {
    const ir::ColumnUse& use = variant_.use_of(code_[id].index);
    return (code_[id].op == Op::array ? use.before : use.after) == Encoding::narrow;
  }
  llvm::Type* byte_type() { return llvm::FixedVectorType::get(build_.getInt8Ty(), build_.lanes()); }
  llvm::Type* type_of(ValueId id) {
    return plan_.has_byte_form[id] ? byte_type() : build_.type_of(code_[id].type, level(id) == Level::lane);
  }

  const ir::Variant& variant_;
  const std::vector<Instruction>& code_;
  LoopPlan plan_;
  Isa isa_;
  VectorBuilder build_;
  CallAccess access_;
  std::vector<Value*> values_, splats_;
  std::map<Word, Value*> hidden_factors_;

  Value *lane_ = nullptr, *all_live_ = nullptr, *live_ = nullptr, *call_rows_ = nullptr;
  std::vector<Region> regions_;
  llvm::BasicBlock *skipped_from_ = nullptr, *finished_in_ = nullptr, *last_block_ = nullptr;
  std::uint32_t block_length_ = 0;
};

}  // namespace

void emit_kernel(llvm::Module& module, const std::string& name, const ir::Variant& variant, Isa isa) {
  llvm::LLVMContext& context = module.getContext();
  llvm::FunctionType* const type =
      llvm::FunctionType::get(llvm::Type::getVoidTy(context), {llvm::PointerType::getUnqual(context)}, false);
  llvm::Function* const function =
      llvm::Function::Create(type, llvm::Function::ExternalLinkage, name, module);
  function->addFnAttr("denormal-fp-math", "preserve-sign,preserve-sign");
  // Otherwise a vector that is spilled may lie across two cache lines.
  function->addFnAttr(llvm::Attribute::getWithStackAlignment(module.getContext(), llvm::Align(64)));
  // What it calls may run out of memory and throw, and only then does it need an unwind table.
  if (std::ranges::none_of(variant.function.queues, &ir::Queue::in_loop) &&
      std::ranges::count(variant.function.code, Op::call, &Instruction::op) == 0) {
    function->setDoesNotThrow();
  }
  Emitter(*function, variant, isa).emit();
}

}  // namespace sparkjit::jit
