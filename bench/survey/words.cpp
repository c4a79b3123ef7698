#include <algorithm>

#include "probe.hpp"

// Each instruction and word, run by every sprite of a crowd in every step.
namespace sparkjit::survey {
namespace {

constexpr std::array instructions{"set xpos, xvel",
                                  "add xpos, xvel",
                                  "add frame, 1",
                                  "jitter xpos, 3",
                                  "jitter xpos, xvel",
                                  "trk xpos, hub",
                                  "avg xpos, hub",
                                  "ce-lt 5\nadd xpos, 1",
                                  "ce-gt 5\nadd xpos, 1",
                                  "beq xvel, 0\nadd xpos, 1",
                                  "bne xvel, 0\nadd xpos, 1",
                                  "blt xvel, 0\nadd xpos, 1",
                                  "bgt xvel, 0\nadd xpos, 1",
                                  "ce-jitter 3\nadd xpos, 1",
                                  "bst xvel\nadd xpos, 1",
                                  "bcs walls\nadd xpos, 1",
                                  "bnc walls\nadd xpos, 1",
                                  "bmp tiles\nadd xpos, 1",
                                  "bnm tiles\nadd xpos, 1",
                                  "clone mote\nl-add other",
                                  "l-add all",
                                  "l-remove other",
                                  "xchgp hub",
                                  "sound pop",
                                  "eoc"};

/// Each gives a number.
constexpr std::array sums{"(+ xpos ypos)",
                          "(- xpos ypos)",
                          "(* xpos 0.5)",
                          "(/ xpos ypos)",
                          "(min xpos ypos)",
                          "(max xpos ypos)",
                          "(abs xpos)",
                          "(floor xpos)",
                          "(sqrt (abs xpos))",
                          "(mod xpos 7)",
                          "(clamp xpos 0 9)",
                          "(lerp xpos ypos pi)",
                          "(sin xpos)",
                          "(cos xpos)",
                          "(atan2 ypos xpos)",
                          "(random)",
                          "(noise xpos ypos time)",
                          "(curve xpos 0 1 9 2)",
                          "(len (norm (vec xpos ypos)))",
                          "(dot (+v position position) (*v (-v position (vec 1 1)) 2))",
                          "(vec-z (cross position (vec 1 2)))",
                          "(+ age dt)",
                          "(+ (param gain))",
                          "(+ (bb score))",
                          "(of hub xpos)",
                          "(count all)",
                          "(half-sine 1)",
                          "(periodic 1)",
                          "height",
                          "speed",
                          "(speed-along forward)",
                          "(+ angular-speed rpm)",
                          "(+ tilt phase)",
                          "(+ power work)",
                          "(vec-x (flow-at))",
                          "(+ wind-speed (vec-y wind-dir) (len apparent-wind))",
                          "((lambda (n) (* 2 n)) xpos)",
                          "(cond ((< xpos 0) 1) ((>= ypos 0) 2) (else 3))"};

constexpr std::array conditions{"(and (> xpos 0) (not (<= ypos 0)))",
                                "(or (= xpos 0) (!= ypos 0))",
                                "(alive hub)",
                                "(in-angle self 0 1)",
                                "stalled",
                                "(in-zone pond)",
                                "(in-medium water)",
                                "(touching tiles)",
                                "(trigger go)"};

/// Each is the body of a `while`.
constexpr std::array forms{"(wait (random 0.1))",
                           "(wait-until (< (random) 0.3))",
                           "(for 0.1 (set! xvel progress))",
                           "(guard (< (random) 0.9) (wait 0.1))",
                           "(repeat 3 (set! xvel (+ xvel 1)))",
                           "(repeat (random 9) (set! xvel (+ xvel 1)))",
                           "(loop (wait 0))",
                           "(par (wait 0.1) (wait (random 0.2)))",
                           "(race (wait 0.1) (wait (random 0.2)))",
                           "(states (a (wait (random 0.1)) -> b) (b :until (> state-time 0.1) -> a))",
                           "(nap (random 0.1))",
                           "(emit tick-tock xpos)",
                           "(wait-event ping)",
                           "(on ping (set! xvel event)) (wait 1)",
                           "(wait-event zone:enter)",
                           "(bb-set! score xpos)",
                           "(bb-add! score xpos)",
                           "(spawn mote :into other :xpos xpos)",
                           "(spawn mote :into other :rate 9 :along true)",
                           "(force center forward xpos)",
                           "(torque z xpos)",
                           "(motor z 3 :max-torque 1)",
                           "(ramp 1 (force center up 1))",
                           "(impulse center up 1)",
                           "(impulse center up 1 :on hub)",
                           "(command engine (random))",
                           "(actuator-on engine) (actuator-off engine)",
                           "(fire engine)",
                           "(over-angle self (from 0 1) (set! xvel 1))",
                           "(flow-on wind)",
                           "(flow-ramp wind 1 xpos)",
                           "(flow-source wind :strength xpos)",
                           "(flow-move wind (list position (vec 0 0)) 1)",
                           "(when (touching walls) (set! xvel (dot hit-pos hit-normal)))"};

Probe word_probe(std::string name, const std::string& keys) {
  const auto uses = [&](const char* word) { return keys.find(word) != std::string::npos; };
  const std::string parts = uses("engine")                   ? "actuators = { engine = { force = 3 } }\n"
                            : uses("walls") || uses("tiles") ? "box = [2, 2]\n"
                                                             : "";
  std::ranges::replace(name, '\n', '/');
  return {name, [=](int size) { return crowd(size, parts + keys); },
          [listens = uses("ping")](World& world, int) {
            if (listens) world.deliver("ping", 1);
            world.step();
          }};
}

}  // namespace

std::vector<Probe> word_probes() {
  std::vector<Probe> probes;
  const auto add_motion = [&](const std::string& name, const std::string& body) {
    probes.push_back(word_probe(name, "motion = '(while true " + body + ")'"));
  };
  probes.reserve(instructions.size());
  for (const std::string text : instructions)
    probes.push_back(word_probe(text, "program = '''" + text + "'''"));
  for (const std::string text : sums) add_motion(text, "(set! yvel " + text + ")");
  for (const std::string text : conditions) add_motion(text, "(when " + text + " (set! yvel xvel))");
  for (const std::string text : forms) add_motion(text, text);
  return probes;
}

}  // namespace sparkjit::survey
