//! `--all-buses` and `--source-bits`.

use crate::shell::Shell;

/// An AXI master whose 10-bit id is 0x201, and an APB one. Each makes one transfer.
const WAVES: &str = "$scope module tb $end $var wire 1 ! clk $end
$var wire 1 v dma_arvalid $end $var wire 1 v dma_arready $end $var wire 16 a dma_araddr $end
$var wire 10 i dma_arid $end $var wire 1 s cpu_psel $end $var wire 1 e cpu_penable $end
$var wire 16 a cpu_paddr $end $upscope $end $enddefinitions $end
#0 0! 0v 1s 0e b100 a b1000000001 i #5 1! #10 0! 1v 1e #15 1! #20 0! 0v 0s #25 1!
";

#[test]
fn an_id_beyond_the_profile_names_the_bits_that_would_fit() {
    let shell = Shell::with_file("waves", WAVES);
    let hint = "hint: use --source-bits with the bits that name the master, such as 9:2, or --merge-sources\n";
    assert!(shell.refusal(1, "run waves").ends_with(hint));
    assert!(shell.refusal(1, "size waves").ends_with(hint));
    assert_eq!(shell.json("run waves --source-bits 9:8")["ranges"][0]["src"], 2);
    let message = shell.refusal(1, "run waves --source-bits 9:3 --profile soc");
    assert!(message.contains("such as 9:5, or --profile wide, or"), "{message}");
    assert!(shell.refusal(2, "run waves --source-bits 8:9").contains("HI:LO"));
    assert!(
        shell.refusal(2, "run waves --source-bits 9:8 --merge-sources").contains("cannot be used")
    );
}

#[test]
fn every_bus_has_its_name_in_the_report_and_the_capture() {
    let shell = Shell::with_file("waves", WAVES);
    assert!(shell.refusal(2, "run waves --all-buses --sources dma").contains("with --prefix"));
    for command in ["run waves --all-buses -o all.hsc", "report all.hsc"] {
        let report = shell.json(command);
        let mut names: Vec<_> =
            report["sources"].as_array().unwrap().iter().map(|it| it["name"].as_str()).collect();
        names.sort();
        assert_eq!(names, [Some("cpu"), Some("dma")]);
        assert_eq!((&report["totals"]["counted"], &report["exact"]), (&2.into(), &true.into()));
    }
}
