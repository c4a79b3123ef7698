#include "saved_sprites.hpp"

#include <deque>

namespace sparkjit {
namespace {

static_assert(std::endian::native == std::endian::little, "saved worlds are little-endian");

using motion::Kind;

/// The slot of a word of portable state, or null for a word of flags.
const motion::Slot* slot_at(const motion::Code& code, std::size_t word) {
  return word < code.flag_words() ? nullptr : &code.slots[code.kept_slots[word - code.flag_words()]];
}

class Writer {
 public:
  Writer(const SceneData& scene, std::string& bytes) : scene_(scene), bytes_(bytes) {}

  void write(const SpriteRun& run) {
    for (const std::size_t count : {std::size_t{run.live_count}, run.lists.size(), run.past.size()})
      write(count);
    for (const ListId list : run.lists) write(list);
    for (const ColumnView& column : {run.program, run.key, run.handle, run.look, run.frames})
      write(run, column);
    for (const std::span<const ColumnView> columns : {run.properties, run.past}) {
      for (const ColumnView& column : columns) write(run, column);
    }
    for (std::size_t word = 0; word < run.state.size(); ++word) {
      const motion::Slot* const slot = slot_at(*scene_.programs.tree_of(run.program.bits(0)), word);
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

  const SceneData& scene_;
  std::string& bytes_;
  std::vector<Word> words_;
};

class Reader {
 public:
  Reader(Engine& engine, std::string_view bytes, const SavedIds& ids)
      : engine_(engine), scene_(engine.scene), rest_(bytes), ids_(ids) {}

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
    if (engine_.backend->live() + lanes_ > scene_.max_sprites)
      throw Error("the saved world has more sprites than this scene's max_sprites");
    const std::span<const ListId> lists = read_words(list_count);
    require(std::ranges::adjacent_find(lists, std::greater_equal()) == lists.end() &&
            (lists.empty() || lists.back() < scene_.stage.lists.size()));

    const std::span<Word> programs = translated(read_column(), ids_.programs);
    const Program& program = scene_.programs[programs[0]];
    require(std::ranges::all_of(programs,
                                [&](ProgramId id) { return scene_.programs[id].code == program.code; }));
    const std::span<const Word> keys = read_column(), handles = read_handles(), looks = read_column();
    SpriteRun run{.lanes = lanes_,
                  .lists = lists,
                  .key = simplest_view(keys),
                  .handle = simplest_view(handles),
                  .program = simplest_view(programs),
                  .frames = simplest_view(bounded(read_column(), Word{1} << 31))};
    run.look = find_looks(simplest_view(looks), run);

    const Numbers numbers = scene_.programs.numbers_of_code(program.code);
    std::vector<ColumnView> properties(scene_.symbols.properties().size()), past(past_count);
    for (const PropertyId id : ids_.properties) {
      const Property& property = scene_.symbols.properties()[id];
      properties[id] = read_values(property.type == PropertyType::name ? Kind::name
                                   : property.is_float(numbers)        ? Kind::number
                                                                       : Kind::integer);
    }
    if (const std::optional<PropertyId> red = scene_.symbols.find_property("red"))
      recolor(simplest_view(looks), std::span(properties).subspan(*red, property::tint_names.size()));
    for (ColumnView& column : past)
      column = read_values(numbers == Numbers::floats ? Kind::number : Kind::integer);
    const std::vector<ColumnView> state = read_state(scene_.programs.tree_of(programs[0]));
    run.properties = properties;
    run.past = past;
    run.state = state;
    engine_.backend->add(run);
  }

  /// A column of `value_of` each lane, or of the first alone unless it `varies`.
  ColumnView computed(bool varies, auto value_of) {
    std::vector<Word>& words = next_buffer();
    words.resize(varies ? lanes_ : 1);
    for (std::uint32_t lane = 0; lane < words.size(); ++lane) words[lane] = value_of(lane);
    return simplest_view(words);
  }

  ColumnView find_looks(const ColumnView& saved, const SpriteRun& run) {
    const std::vector<std::uint32_t>& generations = engine_.sprites.ids().generations;
    return computed(saved.width + run.program.width + run.handle.width > 0, [&](std::uint32_t lane) {
      const Handle handle = run.handle.bits(lane);
      return ids_.looks->find(saved.bits(lane), run.program.bits(lane),
                              generations[handle] == 1 ? handle : 0);
    });
  }

  void recolor(const ColumnView& looks, std::span<ColumnView> tint) {
    for (std::size_t part = 0; part < tint.size() && ids_.looks->any_color_has_changed(); ++part) {
      tint[part] = computed(true, [&](std::uint32_t lane) {
        return ids_.looks->recolor(looks.bits(lane), part, tint[part].bits(lane));
      });
    }
  }

  std::vector<ColumnView> read_state(const motion::Code* code) {
    std::vector<ColumnView> state;
    if (code == nullptr) return state;
    while (state.size() < code->state_words()) {
      const motion::Slot* const slot = slot_at(*code, state.size());
      state.push_back(read_values(slot != nullptr ? slot->kind : Kind::integer));
    }
    if (code->first_unheard) {
      // Version 1 held 0 here, and no past events.
      ColumnView& unheard = state[code->word_of(*code->first_unheard)];
      unheard = computed(unheard.width + state[0].width > 0, [&](std::uint32_t lane) {
        const bool is_missing = unheard.bits(lane) == 0 && (state[0].bits(lane) & 1) != 0;
        return is_missing ? static_cast<Word>(engine_.steps + 1) : unheard.bits(lane);
      });
    }
    return state;
  }

  std::span<Word> read_handles() {
    const std::span<Word> handles = bounded(read_column(), engine_.sprites.ids().generations.size());
    require(handles.size() == lanes_ || handles[0] == 0);
    is_taken_.resize(engine_.sprites.ids().generations.size());
    for (const Handle handle : handles) {
      require(handle == 0 || !is_taken_[handle]);
      is_taken_[handle] = true;
    }
    return handles;
  }

  ColumnView read_values(Kind kind) {
    const std::span<Word> words = read_column();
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

  Engine& engine_;
  const SceneData& scene_;
  std::string_view rest_;
  const SavedIds& ids_;
  std::uint32_t lanes_ = 0;
  std::deque<std::vector<Word>> buffers_;
  std::size_t used_ = 0;
  std::vector<bool> is_taken_;
};

}  // namespace

void append_sprites(Engine& engine, std::string& bytes) {
  // Pages that are never written cost nothing, and growing would copy all that came before.
  bytes.reserve(bytes.size() +
                engine.backend->live() * sizeof(Word) * (engine.scene.symbols.properties().size() + 8));
  Writer writer(engine.scene, bytes);
  engine.backend->visit_all(true, [&](const SpriteRun& run) { writer.write(run); });
}

void restore_sprites(Engine& engine, std::string_view bytes, const SavedIds& ids) {
  Reader(engine, bytes, ids).read_all();
}

}  // namespace sparkjit
