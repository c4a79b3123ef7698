#include "random_motion.hpp"

#include <functional>
#include <map>
#include <vector>

namespace sparkjit::test {
namespace {

/// Each rule is a choice of patterns, in which a capital letter stands for another rule:
/// N a number, C a condition, V a vector, I an instant form, W a form that may wait, T a time, E an event,
/// P a property, X a variable, Z three waits. The first few patterns of a rule lead to no other rule of its
/// kind.
struct Rule {
  int leaves;
  std::vector<std::string> patterns;
};

const std::map<char, Rule> grammar{
    {'T', {7, {"0", "0.1s", "0.2s", "0.3s", "(random 0.4)", "(* 0.1 reach)", "(* 0.1 (mod xpos 4))"}}},
    {'Z', {2, {"(wait 0) (wait 0) (wait 0)", "(wait 0) (wait T) (wait 0)"}}},
    {'E', {3, {"ping", "pong", "ping"}}},
    {'P', {9, {"xpos", "ypos", "xvel", "yvel", "frame", "reach", "xpos", "angle", "alpha"}}},
    {'X', {2, {"u", "v"}}},
    {'N',
     {14,
      {"0",
       "1",
       "-2.5",
       "3",
       "P",
       "P",
       "X",
       "X",
       "tick",
       "(random)",
       "time",
       "(of $ P)",
       "(count @)",
       "(+ (param gain))",
       "(+ N N)",
       "(- N N)",
       "(* N N)",
       "(/ N N)",
       "(min N N)",
       "(max N N)",
       "(mod N N)",
       "(abs N)",
       "(floor N)",
       "(sqrt N)",
       "(sin N)",
       "(cos N)",
       "(noise N N)",
       "(if C N N)",
       "(len V)",
       "(dot V V)",
       "(random N N)",
       "(+ (bb score))",
       "(twice N)",
       "(curve N 0 1 2 5 3 -1)",
       "(let ((u N)) (set! u (+ u N)) u)",
       "(host-sum N N)",
       "(host-map (lambda (w) (+ w N)))",
       "(* 1e-30 1e-9 N)",
       "(* 1e30 1e30 N)",
       "(* (if C 1e-20 2e-20) 1e-20 1e38)",
       "(/ (- (if C 1.5e-38 2e-38) 1.4e-38) 1e-37)",
       "age",
       "(periodic N)",
       "(of friend xpos)",
       "speed",
       "power"}}},
    {'V',
     {4,
      {"(vec 1 0)", "position", "hit-pos", "hit-normal", "(vec N N)", "(norm V)", "(+v V V)", "(*v V N)",
       "(flow-at V)"}}},
    {'C',
     {9,
      {"true", "false", "(< (random) 0.5)", "(< (random) 0.2)", "(< (mod tick 3) 1)", "(< xpos 2)",
       "(alive $)", "(touching @)", "(touching tiles)", "(< N N)", "(>= N N)", "(= N N)", "(and C C)",
       "(or C C)", "(not C)", "(in-zone pond)"}}},
    {'I',
     {12,
      {"(set! P N)",
       "(set! P N)",
       "(set! P (+ P 1))",
       "(set! X N)",
       "(set! X (+ X 1))",
       "(set! ypos (+ ypos X))",
       "(emit E N)",
       "(when (< (random) 0.1) (emit E V))",
       "(bb-set! score N)",
       "(bb-add! score N)",
       "(when (< (random) 0.05) (destroy))",
       "(set! friend $)",
       "(impulse V up N :on $)",
       "(when (< (random) 0.2) (spawn $ :into @ :count (random 4) :let ((u N)) :P (+ u index) :spin N))",
       "(when (< (random) 0.3) (spawn friend :into @ :rate 12 :along C))",
       "(when C I I)",
       "(if C I I)",
       "(repeat (random 4) I)",
       "(repeat 2 I I)",
       "(let ((v N)) I I)",
       "(when (< (random) 0.03) (loop I))",
       "(flow-source gust :kind vortex :strength 5 :at position)",
       "(flow-source gust :kind noise :size 3)",
       "(set! spin (* 9000 N))"}}},
    {'W',
     {9,
      {"(wait T)",
       "(wait T)",
       "(wait T)",
       "I",
       "I",
       "(wait-until C)",
       "(race (wait-event E) (wait T))",
       "(pause N)",
       "(for T (force V forward N))",
       "(seq W W)",
       "(seq I W I)",
       "(if C W W)",
       "(when C W I)",
       "(let ((u N) (v N)) W I W)",
       "(loop W I (wait T))",
       "(loop (wait (random 0.9)) (set! P (sqrt N)) (wait T) I)",
       "(loop W I W)",
       "(repeat (random 4) W I)",
       "(for T W I)",
       "(for T (set! xvel progress) I)",
       "(while C W I)",
       "(while C I)",
       "(guard C W I W)",
       "(par W W)",
       "(par W I W W)",
       "(race W W)",
       "(race W W I)",
       "(seq (on E (set! X (+ X 1)) I) W W)",
       "(seq (wait-event E (< (random) 0.7)) (set! yvel event))",
       "(seq (wait-event zone:enter) I)",
       "(states (one W -> two) (two I W :until C -> one) (three W) (* :when C -> three))",
       "(states :initial two (one I -> two) (two W -> three) (three W :until (> state-time T) -> one))",
       "(seq Z I Z W Z I Z I Z)",
       "(race (host-hold N) W)"}}},
};

void expand(char symbol, int depth, Dice& dice, std::string& text) {
  const Rule& rule = grammar.at(symbol);
  const int choices = depth <= 0 ? rule.leaves : static_cast<int>(rule.patterns.size());
  const std::string_view pattern = rule.patterns[dice.between(0, choices - 1)];
  const std::size_t start = text.size();
  for (const char letter : pattern) {
    // Statements may nest more deeply than what they calculate.
    const int inner = letter == 'W' || letter == 'I' ? depth - 1 : std::min(depth - 1, dice.between(0, 1));
    grammar.contains(letter) ? expand(letter, inner, dice, text) : text.push_back(letter);
  }
  // A spawn's keywords may only calculate.
  const auto has = [&](const char* word) { return text.find(word, start) != std::string::npos; };
  if (pattern.find("(spawn ") != std::string::npos && (has("(host-") || has("(touching"))) {
    text.resize(start);
    expand(symbol, depth, dice, text);
  }
}

}  // namespace

std::string random_motion(Dice& dice) {
  std::string text = "(let ((u 1) (v (random 3)))";
  for (int forms = dice.between(1, 3); forms > 0; --forms) {
    text += "\n";
    expand('W', dice.between(1, 3), dice, text);
  }
  return text + ")\n";
}

}  // namespace sparkjit::test
