//! The generated text between a design and a bench's values.
//!
//! A Verilog wrapper cuts the ports into numbered lanes of at most 64 bits. So the C++ depends
//! neither on how Verilator spells a name nor on how it stores a wide signal.

use hsc_hdl::Port;

/// The wrapper's name.
pub(super) const WRAPPER: &str = "hsc_lanes";
/// The name of Verilator's class for it.
pub(super) const CLASS: &str = "Vdesign";

/// A port's lanes, the most significant first: the width of each, and its place among the
/// 64-bit halves of the values.
fn lanes(index: usize, port: &Port) -> impl Iterator<Item = (usize, usize)> {
    let width = port.width;
    let swap = usize::from(cfg!(target_endian = "big"));
    let halves = (0..width.div_ceil(64)).rev();
    halves.map(move |half| ((width - 64 * half).min(64), 2 * index + (half ^ swap)))
}

/// Ports are connected by escaped names, which are right for keywords and other names alike.
pub(super) fn wrapper(top: &str, ports: &[Port]) -> String {
    let (mut declarations, mut connections) = (Vec::new(), Vec::new());
    for (index, port) in ports.iter().enumerate() {
        let direction = if port.is_input { "input" } else { "output" };
        let mut names = Vec::new();
        for (width, place) in lanes(index, port) {
            declarations.push(format!("{direction} wire [{}:0] lane{place}", width - 1));
            names.push(format!("lane{place}"));
        }
        connections.push(format!(".\\{} ({{{}}})", port.name, names.join(", ")));
    }
    let (declarations, connections) = (declarations.join(", "), connections.join(", "));
    format!("module {WRAPPER} ({declarations});\n    \\{top} top ({connections});\nendmodule\n")
}

/// The functions that `library` calls.
pub(super) fn functions(ports: &[Port], clock: &str) -> String {
    let (mut inputs, mut outputs, mut edge) = (String::new(), String::new(), String::new());
    for (index, port) in ports.iter().enumerate() {
        for (_, place) in lanes(index, port) {
            if port.name == clock {
                edge = format!("instance->top.lane{place} = halves[{place}] = 1;");
            }
            if port.is_input {
                inputs += &format!("    instance->top.lane{place} = halves[{place}];\n");
            } else {
                outputs += &format!("    halves[{place}] = instance->top.lane{place};\n");
            }
        }
    }
    format!(
        r#"#include "{CLASS}.h"

#define EXPORTED extern "C" __attribute__((used, visibility("default")))

namespace {{
struct Context : VerilatedContext {{
    // Otherwise it starts a thread for each core.
    Context() {{ threads(1); }}
}};

struct Instance {{
    Context context;
    {CLASS} top{{&context}};
}};
}}

// Verilator's runtime names it, but a design without delays has no time.
double sc_time_stamp() {{ return 0; }}

EXPORTED void* hsc_create() {{ return new Instance; }}

EXPORTED void hsc_evaluate(void* handle, uint64_t* halves, bool then_rise) {{
    Instance* instance = static_cast<Instance*>(handle);
    // The runtime remembers one context a thread, and the thread may have had another since.
    Verilated::threadContextp(&instance->context);
{inputs}    instance->top.eval();
    if (then_rise) {{
        {edge}
        instance->top.eval();
    }}
{outputs}}}

EXPORTED void hsc_destroy(void* handle) {{
    Instance* instance = static_cast<Instance*>(handle);
    Verilated::threadContextp(&instance->context);
    delete instance;
}}
"#
    )
}
