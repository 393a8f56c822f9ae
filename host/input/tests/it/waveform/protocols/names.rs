//! The names that generators and vendors give these buses.

use hsc_input::{BusProtocol, SignalRole};

use super::{exact, found, vcd};
use crate::waveform::{options, read};

/// Each `*` in `signals` stands for the prefix.
#[track_caller]
fn assert_all_give(buses: &[(&str, &str)], clocks: &[&str], transfer: &str) {
    for (prefix, signals) in buses {
        let signals = signals.replace('*', prefix);
        // A bus need not have every signal that the clocks set.
        let has =
            |code: &str| signals.split_whitespace().any(|it| it.ends_with(&format!(":{code}")));
        let own = |clock: &&str| {
            let changes = clock.split_whitespace();
            changes.filter(|it| has(it.split('=').next().unwrap())).collect::<Vec<_>>().join(" ")
        };
        let clocks: Vec<_> = clocks.iter().map(own).collect();
        let text = vcd(&signals, &clocks.iter().map(String::as_str).collect::<Vec<_>>());
        assert_eq!(exact(&text), [transfer], "{signals}");
    }
}

#[test]
fn ahb() {
    let usual = "*htrans:2:t *haddr:32:a *hsize:3:s *hwrite:1:w";
    let buses = [
        ("auto_in_", &format!("{usual} *hreadyout:1:o *hready:1:r")[..]),
        ("s_ahb_", &format!("{usual} *hready_out:1:o *hready_in:1:r *hsel:1:w")),
        ("AHB_", &format!("{usual} *hready:1:o *hready_in:1:r")),
        ("m_ahb_", &format!("{usual} *hreadyout:1:o *hreadyin:1:r sel:1:o")),
        ("io_ahb_", "*HTRANS:2:t *HADDR:32:a *HSIZE:3:s *HWRITE:1:w *HREADY:1:r *HREADYOUT:1:o"),
        ("", "htrans_i:2:t haddr_i:32:a hsize_i:3:s hwrite_i:1:w hready_o:1:o hready_i:1:r"),
        ("ahb_flash_", "*trans:2:t *addr:32:a *size:3:s *write:1:w *sel:1:w *readyout:1:r"),
    ];
    let clocks = ["t=0 a=100 s=1 w r o=0", "t=10", "t=0 r=0", "r"];
    assert_all_give(&buses, &clocks, "W 0x4 from 0: 2 B in 2 after 0");
}

#[test]
fn apb() {
    let buses = [
        ("auto_out_", "*psel:1:s *penable:1:e *pwrite:1:w *paddr:32:a *pwdata:32 *pready:1:w"),
        ("io_apb_", "*PSEL:4:s *PENABLE:1:e *PWRITE:1:w *PADDR:20:a *PRDATA:32 *PSLVERROR *data:8"),
        ("m_apb_", "*psel[0]:1:s *penable:1:e *pwrite:1:w *paddr:32:a *prdata:32"),
        (
            "apb_req_i.",
            "*psel:1:s *penable:1:e *pwrite:1:w *paddr:32:a *pwdata:32 apb_resp_o.pready:1:w",
        ),
        ("", "psel1:1:s penable:1:e pwrite:1:w paddr:32:a pwdata:32 pready1:1:w"),
    ];
    assert_all_give(
        &buses,
        &["s=0 e=0 w a=100", "s", "e", "s=0 e=0"],
        "W 0x4 from 0: 4 B in 1 after 1",
    );
}

#[test]
fn avalon() {
    let buses = [
        ("avm_m0_", "*read:1:r *address:24:a *waitrequest:1:w *readdatavalid:1:v *readdata:32"),
        (
            "avm_",
            "*read_n:1:R *address:24:a *waitrequest_n:1:W *readdatavalid_n:1:V *byteenable_n:4:B",
        ),
        (
            "iBusAvalon_",
            "*read:1:r *address:32:a *waitRequestn:1:W *readDataValid:1:v *burstCount:4:b *readData:32",
        ),
        ("mem", "*Read:1:r *Address:32:a *WaitRequest:1:w *ReadDataValid:1:v *ReadData:32"),
        ("amm_", "*read_0:1:r *address_0:32:a *ready_0:1:W *readdatavalid_0:1:v *readdata_0:32"),
    ];
    let clocks = ["r=0 R a=100 w W=0 v=0 V b B=0", "r R=0", "w=0 W", "r=0 R v V=0", "v=0 V"];
    assert_all_give(&buses, &clocks, "R 0x4 from 0: 4 B in 2 after 1");
}

#[test]
fn tilelink() {
    let plain = "*a_valid:1:v *a_ready:1:r *a_opcode:3:o *a_size:2:s *a_source:8:r8 *a_address:32:a *a_mask:4 ";
    let answers = "*d_valid:1:d *d_opcode:3:r3 *d_size:2:s *d_source:8:r8";
    let bundled = |bundle: &str| {
        let fields = ["opcode", "size", "source", "address", "mask"];
        fields
            .iter()
            .fold([plain, answers].concat(), |all, it| all.replace(it, &format!("{bundle}_{it}")))
    };
    let halves = plain.replace("*a_ready", "tl_o.a_ready") + &answers.replace('*', "tl_o.");
    let buses =
        [("auto_in_", &bundled("bits")[..]), ("io_up_", &bundled("payload")), ("tl_i.", &halves)];
    let clocks = ["v=0 r o=100 s=1 r8 a=100 d=0 r3", "v", "v=0 d", "d=0"];
    assert_all_give(&buses, &clocks, "R 0x4 from 1: 2 B in 1 after 0");
}

#[test]
fn obi() {
    let buses = [
        ("data_", "*req_o:1:r *gnt_i:1:g *addr_o:32:a *we_o:1:w *be_o:4:b *rvalid_i:1:v"),
        ("instr_", "*req_o:1:r *gnt_i:1:g *addr_o:32:a *rvalid_i:1:v *rdata_i:32"),
        ("", "{req req:1:r {a addr:32:a we:1:w be:4:b } } {rsp gnt:1:g rvalid:1:v }"),
        ("core_req_o.", "*req:1:r *addr:32:a *be:4:b core_resp_i.gnt:1:g core_resp_i.rvalid:1:v"),
    ];
    let clocks = ["r=0 g=0 a=100 w=0 b=1111 v=0", "r", "g", "r=0 v", "v=0"];
    assert_all_give(&buses, &clocks, "R 0x4 from 0: 4 B in 2 after 1");
}

#[test]
fn common_words_make_no_bus_unless_one_is_asked_for() {
    let chance = "arb_req:1:r arb_gnt:1:r arb_addr:8:a fifo_read fifo_write fifo_address:4 data_valid data_ready \
                  data_address:8 data_opcode:3 thread thaddress:8 thwaitrequest all_req:4 all_gnt:4 all_addr:8 all_rvalid:4";
    let text = vcd(chance, &["r a=100"]);
    assert!(read(&text, &options(|_| ())).unwrap_err().contains("found no bus"));
    let asked =
        options(|o| (o.bus, o.prefix) = (Some(BusProtocol::Obi), Some("tb.arb".to_owned())));
    assert_eq!(read(&text, &asked).unwrap().events, ["R 0x4 from 0"]);
    let beside = found(vcd(&format!("{chance} cyc ack adr:32"), &["cyc ack adr=0"]));
    assert!(beside.facts.notes.iter().all(|note| !note.contains("Other buses")));
}

#[test]
fn the_one_axi_or_wishbone_bus_is_still_taken_beside_others() {
    let text = vcd("cyc ack adr:32 psel penable paddr:32", &["cyc ack adr=100"]);
    assert_eq!(found(&text).events, ["R 0x4 from 0"]);
    found(&text).assert_notes("--bus apb --clock tb.clk --prefix tb.");
}

#[test]
fn a_bridge_has_a_clock_and_a_reset_for_each_side() {
    let text = vcd(
        "HCLK HRESETn PRESETn:1:n psel penable paddr:8",
        &["n=0 psel penable paddr=0", "n psel=0"],
    );
    let reading = found(text.replace("! clk", "! PCLK"));
    reading.assert_notes("on the clock tb.PCLK");
    reading.assert_notes("while tb.PRESETn held");
    found(text).assert_notes("while tb.PRESETn held");
}

#[test]
fn the_targets_of_one_ahb_bus_are_parts_of_it() {
    let bus = "htrans:2 haddr:32 hready";
    let text =
        vcd(&format!("{{ram {bus} hsel:1:a }} {{rom {bus} hsel:1:b }} {{cpu {bus} }}"), &[""]);
    found(&text).assert_notes("ahb at tb.cpu.*");
    let targets =
        text.replace("cpu $end\n$var wire 2 htrans htrans", "cpu $end\n$var wire 2 htrans other");
    assert!(read(targets, &options(|_| ())).unwrap_err().contains("found 2 buses"));
}

#[test]
fn every_role_goes_by_its_name_and_an_inverted_one_can_be_given() {
    for &role in SignalRole::ALL {
        assert_eq!(SignalRole::from_name(role.name()), Some(role));
    }
    let text = vcd("read address:32 readdata:8 go", &["read address=100 go=0", "go", "read=0"]);
    let given = options(|o| o.signals.push((SignalRole::WaitRequestN, "tb.go".to_owned())));
    assert_eq!(read(text, &given).unwrap().events, ["R 0x4 from 0"]);
}
