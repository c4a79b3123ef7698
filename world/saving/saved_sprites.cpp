#include "saved_sprites.hpp"

#include <deque>

namespace sparkjit {
namespace {

static_assert(std::endian::native == std::endian::little, "saved worlds are little-endian");

using motion::Kind;

/// The columns before the properties, as the format orders them.
constexpr std::array<ColumnId, column::first_property> saved_order{
    column::program, column::key, column::handle, column::look, column::frames};

/// The slot of a word of portable state, or null for a word of flags.
const motion::Slot* slot_at(const motion::Code& code, std::size_t word) {
  return word < code.flag_words() ? nullptr : &code.slots[code.kept_slots[word - code.flag_words()]];
}

class Writer {
 public:
  Writer(const Catalog& catalog, std::string& bytes) : catalog_(catalog), bytes_(bytes) {}

  void write(const SpriteRun& run) {
    for (const std::size_t count : {std::size_t{run.live_count}, run.lists.size(), run.past.size()})
      write(count);
    for (const ListId list : run.lists) write(list);
    for (const ColumnId id : saved_order) write(run, run[id]);
    for (const std::span<const ColumnView> columns :
         {run.columns.subspan(column::first_property), run.past}) {
      for (const ColumnView& column : columns) write(run, column);
    }
    for (std::size_t word = 0; word < run.state.size(); ++word) {
      const motion::Slot* const slot =
          slot_at(*catalog_.programs.tree_of(run[column::program].bits(0)), word);
      ColumnView column = slot != nullptr && slot->is_token ? ColumnView{} : run.state[word];
      column.is_float = slot != nullptr && slot->kind == Kind::number;
      write(run, column);
    }
  }

 private:
  void write(Word word) { bytes_.append(reinterpret_cast<const char*>(&word), sizeof word); }

  /// A count of values, which is 1 if they are all equal, and the values.
  void write(const SpriteRun& run, const ColumnView& column) {
    words_.resize(column.width == 0 ? 1 : run.live_count);
    if (column.width == 4 && column.base == 0 && run.live == nullptr) {
      std::memcpy(words_.data(), column.array, words_.size() * sizeof(Word));
    } else if (column.width == 0) {
      words_[0] = column.base;
    } else {
      Word* next = words_.data();
      run.for_each_live([&](std::uint32_t lane) { *next++ = column.bits(lane); });
    }
    if (column.is_float) std::ranges::transform(words_, words_.begin(), canonical);
    const std::size_t count = simplest_view(words_).width == 0 ? 1 : words_.size();
    write(count);
    bytes_.append(reinterpret_cast<const char*>(words_.data()), count * sizeof(Word));
  }

  const Catalog& catalog_;
  std::string& bytes_;
  std::vector<Word> words_;
};

class Reader {
 public:
  Reader(SimulationState& state, std::string_view bytes, const SavedIds& ids)
      : state_(state), catalog_(state.catalog), rest_(bytes), ids_(ids) {}

  void read_all() {
    while (!rest_.empty()) read_run();
  }

 private:
  static void require(bool holds) {
    if (!holds) throw Error("the saved world is damaged: its sprites do not make sense");
  }

  void read_run() {
    used_ = 0;
    lanes_ = read_word();
    const Word list_count = read_word(), past_count = read_word();
    require(lanes_ > 0 && lanes_ <= BlockView::max_lanes && past_count % 2 == 0 &&
            past_count <= 2 * Blur::max_history);
    if (state_.backend->live() + lanes_ > state_.environment.max_sprites)
      throw Error("the saved world has more sprites than this scene's max_sprites");
    const std::span<const ListId> lists = read_words(list_count);
    require(std::ranges::adjacent_find(lists, std::greater_equal()) == lists.end() &&
            (lists.empty() || lists.back() < catalog_.symbols.lists().size()));

    const std::vector<ColumnView> columns = read_columns();
    const ProgramId program = columns[column::program].bits(0);
    std::vector<ColumnView> past(past_count);
    for (ColumnView& column : past)
      column = read_values(catalog_.programs.scalar_type(program) == ScalarType::floats ? Kind::number
                                                                                        : Kind::integer);
    const std::vector<ColumnView> state = read_state(program);
    state_.backend->add({.lanes = lanes_,
                         .lists = lists,
                         .columns = columns,
                         .past = past,
                         .state = state,
                         .is_restored = true});
  }

  std::vector<ColumnView> read_columns() {
    const Schema& schema = catalog_.schema;
    std::vector<ColumnView> columns(schema.first_past());
    const std::span<Word> programs = translated(read_column(), ids_.programs);
    const CodeId code = catalog_.programs[programs[0]].code;
    require(std::ranges::all_of(programs, [&](ProgramId id) { return catalog_.programs[id].code == code; }));
    columns[column::program] = simplest_view(programs);
    const auto read = [&](ColumnId id) {
      const Attribute& attribute = schema[id];
      const bool is_float = attribute.is_float(catalog_.programs.scalar_type_of_code(code));
      columns[id] = read_values(attribute.type == PropertyType::name ? Kind::name
                                : is_float                           ? Kind::number
                                                                     : Kind::integer,
                                attribute.most);
    };
    std::ranges::for_each(std::span(saved_order).subspan(1), read);
    for (const PropertyId id : ids_.properties) read(column::of(id));
    check_owners(columns);
    find_looks(columns);
    return columns;
  }

  /// Each sprite is of a live instance, and has no handle or one of its own.
  void check_owners(std::span<ColumnView> columns) {
    const ColumnView handles = columns[column::handle], slots = columns[column::instance];
    const std::size_t in_a_slot = state_.ids.handles_in_a_slot();
    is_taken_.resize(state_.has_instances() ? 1 + in_a_slot * state_.instances.slots.size()
                                            : state_.ids.state().generations.size());
    for (std::uint32_t lane = 0; lane < (handles.width + slots.width + handles.base > 0 ? lanes_ : 1);
         ++lane) {
      const Word handle = handles.bits(lane), slot = slots.bits(lane);
      require(slot < state_.instances.slots.size() && state_.instances[slot].is_live &&
              handle < is_taken_.size());
      if (handle == 0) continue;
      require(!is_taken_[handle] && (in_a_slot == 0 || (handle - 1) / in_a_slot == slot));
      is_taken_[handle] = true;
    }
    if (state_.has_instances())
      columns[column::of(catalog_.schema.flow_set())] = computed(
          slots.width > 0, [&](std::uint32_t lane) { return state_.flows.set_of(slots.bits(lane)); });
  }

  /// A column of `value_of` each lane, or of the first alone unless it `varies`.
  ColumnView computed(bool varies, auto value_of) {
    std::vector<Word>& words = next_buffer();
    words.resize(varies ? lanes_ : 1);
    for (std::uint32_t lane = 0; lane < words.size(); ++lane) words[lane] = value_of(lane);
    return simplest_view(words);
  }

  void find_looks(std::span<ColumnView> columns) {
    const SavedLooks& looks = *ids_.looks;
    const ColumnView saved = columns[column::look], programs = columns[column::program],
                     handles = columns[column::handle];
    const ColumnView found =
        computed(saved.width + programs.width + handles.width > 0 || looks.is_of_rows(saved.base),
                 [&](std::uint32_t lane) {
                   const Handle handle = state_.has_instances() ? 0 : handles.bits(lane);
                   const KeySource& keys = state_.instances[columns[column::instance].bits(lane)].keys;
                   return looks.find(saved.bits(lane), programs.bits(lane),
                                     state_.ids.id_of_handle(handle).generation == 1 ? handle : 0,
                                     keys.serial_of(columns[column::key].bits(lane)));
                 });
    columns[column::look] = found;
    const std::optional<PropertyId> red = catalog_.schema.find("red");
    for (PropertyId part = 0; red && looks.colors_may_have_changed() && part < property::tint_names.size();
         ++part) {
      ColumnView& tint = columns[column::of(*red + part)];
      tint = computed(true, [&](std::uint32_t lane) {
        return looks.recolor(saved.bits(lane), found.bits(lane), part, tint.bits(lane));
      });
    }
  }

  std::vector<ColumnView> translated(const std::vector<ColumnView>& saved, const SavedState& layout) {
    std::vector<std::vector<Word>> lanes(lanes_);
    std::vector<Word> words(saved.size());
    for (std::uint32_t lane = 0; lane < lanes_; ++lane) {
      std::ranges::transform(saved, words.begin(),
                             [&](const ColumnView& column) { return column.bits(lane); });
      lanes[lane] = layout.translate(words);
    }
    std::vector<ColumnView> state(lanes[0].size());
    for (std::size_t word = 0; word < state.size(); ++word)
      state[word] = computed(true, [&](std::uint32_t lane) { return lanes[lane][word]; });
    return state;
  }

  std::vector<ColumnView> read_state(ProgramId program) {
    const motion::Code* const code = catalog_.programs.tree_of(program);
    std::vector<ColumnView> state;
    if (code == nullptr) return state;
    const SavedState& layout = ids_.states.at(program);
    while (state.size() < layout.flag_words()) state.push_back(read_values(Kind::integer));
    for (const Kind kind : layout.bindings()) state.push_back(read_values(kind));
    if (!layout.is_unchanged()) state = translated(state, layout);
    if (code->first_unheard) {
      // Version 1 held 0 here, and no past events.
      ColumnView& unheard = state[code->word_of(*code->first_unheard)];
      unheard = computed(unheard.width + state[0].width > 0, [&](std::uint32_t lane) {
        const bool is_missing = unheard.bits(lane) == 0 && (state[0].bits(lane) & 1) != 0;
        return is_missing ? static_cast<Word>(state_.instances[0].steps + 1) : unheard.bits(lane);
      });
    }
    return state;
  }

  ColumnView read_values(Kind kind, Word most = UINT32_MAX) {
    const std::span<Word> words = read_column();
    if (most < UINT32_MAX) bounded(words, most + 1);
    if (kind == Kind::name) translated(words, ids_.names);
    if (kind == Kind::flag) bounded(words, 2);
    if (kind == Kind::number)
      std::ranges::transform(words, words.begin(),
                             [](Word bits) { return bits_of(flush_denormal(float_of(bits))); });
    return simplest_view(words);
  }

  static std::span<Word> bounded(std::span<Word> words, std::size_t end) {
    require(std::ranges::max(words) < end);
    return words;
  }

  static std::span<Word> translated(std::span<Word> words, const std::vector<Word>& table) {
    for (Word& word : bounded(words, table.size())) word = table[word];
    return words;
  }

  std::span<Word> read_column() {
    const Word count = read_word();
    require(count == 1 || count == lanes_);
    return read_words(count);
  }

  Word read_word() {
    const Word word = read_words(1)[0];
    --used_;
    return word;
  }

  /// It lasts until the next run.
  std::vector<Word>& next_buffer() {
    if (used_ == buffers_.size()) buffers_.emplace_back();
    return buffers_[used_++];
  }
  std::span<Word> read_words(std::size_t count) {
    require(count <= rest_.size() / sizeof(Word));
    std::vector<Word>& words = next_buffer();
    words.resize(count);
    std::copy_n(rest_.begin(), count * sizeof(Word), reinterpret_cast<char*>(words.data()));
    rest_.remove_prefix(count * sizeof(Word));
    return words;
  }

  SimulationState& state_;
  const Catalog& catalog_;
  std::string_view rest_;
  const SavedIds& ids_;
  std::uint32_t lanes_ = 0;
  std::deque<std::vector<Word>> buffers_;
  std::size_t used_ = 0;
  std::vector<bool> is_taken_;
};

}  // namespace

void append_sprites(SimulationState& state, std::string& bytes) {
  // Pages that are never written cost nothing, and growing would copy all that came before.
  bytes.reserve(bytes.size() +
                state.backend->live() * sizeof(Word) * (state.catalog.schema.properties().size() + 8));
  Writer writer(state.catalog, bytes);
  state.backend->visit_all(true, [&](const SpriteRun& run) { writer.write(run); });
}

void restore_sprites(SimulationState& state, std::string_view bytes, const SavedIds& ids) {
  Reader(state, bytes, ids).read_all();
}

}  // namespace sparkjit
