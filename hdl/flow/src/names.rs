//! Names that are legal in Verilog, SystemVerilog and VHDL alike.

use std::collections::HashSet;
use std::sync::LazyLock;

/// IEEE 1800, which includes IEEE 1364, and the built-in names that tools treat as keywords.
const VERILOG: &str = "accept_on alias always always_comb always_ff always_latch and assert \
    assign assume automatic before begin bind bins binsof bit bool break buf bufif0 bufif1 byte \
    case casex casez cell chandle checker class clocking cmos config const constraint context \
    continue cover covergroup coverpoint cross deassign default defparam design disable dist do \
    edge else end endcase endchecker endclass endclocking endconfig endfunction endgenerate \
    endgroup endinterface endmodule endpackage endprimitive endprogram endproperty endsequence \
    endspecify endtable endtask enum event eventually expect export extends extern final \
    first_match for force foreach forever fork forkjoin function generate genvar global highz0 \
    highz1 if iff ifnone ignore_bins illegal_bins implements implies import incdir include \
    initial inout input inside instance int integer interconnect interface intersect join \
    join_any join_none large let liblist library local localparam logic longint macromodule \
    mailbox matches medium modport module nand negedge nettype new nexttime nmos nor \
    noshowcancelled not notif0 notif1 null or output package packed parameter pmos posedge \
    primitive priority process program property protected pull0 pull1 pulldown pullup \
    pulsestyle_ondetect pulsestyle_onevent pure rand randc randcase randsequence rcmos real \
    realtime ref reg reject_on release repeat restrict return rnmos rpmos rtran rtranif0 \
    rtranif1 s_always s_eventually s_nexttime s_until s_until_with scalared semaphore sequence \
    shortint shortreal showcancelled signed small soft solve specify specparam static string \
    strong strong0 strong1 struct super supply0 supply1 sync_accept_on sync_reject_on table \
    tagged task this throughout time timeprecision timeunit tran tranif0 tranif1 tri tri0 tri1 \
    triand trior trireg type typedef union unique unique0 unsigned until until_with untyped use \
    uwire var vectored virtual void wait wait_order wand weak weak0 weak1 while wildcard wire \
    with within wone wor wreal xnor xor";

/// IEEE 1076-2008.
const VHDL: &str = "abs access after alias all and architecture array assert assume \
    assume_guarantee attribute begin block body buffer bus case component configuration constant \
    context cover default disconnect downto else elsif end entity exit fairness file for force \
    function generate generic group guarded if impure in inertial inout is label library linkage \
    literal loop map mod nand new next nor not null of on open or others out package parameter \
    port postponed procedure process property protected pure range record register reject \
    release rem report restrict restrict_guarantee return rol ror select sequence severity shared \
    signal sla sll sra srl strong subtype then to transport type unaffected units until use \
    variable vmode vprop vunit wait when while with xnor xor";

/// What the exported VHDL takes from its libraries or declares itself, and so must not hide.
const VHDL_IN_USE: &str = "altera_attribute and_reduce async_reg boolean condition_holds ieee \
    natural or_reduce reduced_bit reduced_bits reduced_so_far resize rising_edge rtl shift_distance \
    shift_left shift_right std std_logic std_logic_vector string to_distance to_integer \
    to_std_logic unsigned work x_interface_info x_interface_mode x_interface_parameter xor_reduce";

pub fn is_verilog_keyword(name: &str) -> bool {
    static KEYWORDS: LazyLock<HashSet<&str>> = LazyLock::new(|| VERILOG.split(' ').collect());
    KEYWORDS.contains(name)
}

fn is_keyword(name: &str) -> bool {
    static KEYWORDS: LazyLock<HashSet<&str>> = LazyLock::new(|| VHDL.split(' ').collect());
    is_verilog_keyword(name) || KEYWORDS.contains(name)
}

/// Whether VHDL, which ignores case, takes `name` as it is.
pub fn is_vhdl_name(name: &str) -> bool {
    let is_word = |word: &str| !word.is_empty() && word.chars().all(|c| c.is_ascii_alphanumeric());
    let mut reserved = VHDL.split(' ').chain(VHDL_IN_USE.split(' '));
    name.starts_with(|c: char| c.is_ascii_alphabetic())
        && name.split('_').all(is_word)
        && !reserved.any(|word| word.eq_ignore_ascii_case(name))
}

/// Whether every language takes `name` as it is.
pub fn is_legal(name: &str) -> bool {
    is_vhdl_name(name) && !is_verilog_keyword(&name.to_ascii_lowercase())
}

/// The names that are taken in one scope.
#[derive(Default)]
pub struct Names(HashSet<String>);

impl Names {
    /// Takes exactly `name`, and tells whether it was free.
    pub fn reserve(&mut self, name: &str) -> bool {
        self.0.insert(name.to_owned())
    }

    /// Takes `wanted`, with `_s` after a keyword and a number after a name that is taken.
    pub fn claim(&mut self, wanted: &str) -> String {
        let stem = if is_keyword(wanted) { format!("{wanted}_s") } else { wanted.to_owned() };
        let mut name = stem.clone();
        let mut number = 1;
        while !self.reserve(&name) {
            number += 1;
            name = format!("{stem}_{number}");
        }
        name
    }
}
