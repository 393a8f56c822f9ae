//! Every block of `hsc gen`, in every profile, through every gate.

use hsc_hdl::{Design, ImageRam, PciIds};
use hsc_host::loader::Mode;
use hsc_regmap::{Build, ControlPort, Metrics, Monitors, Profile, Tap};

use crate::export_gates::{assert_faithful, shaken};
use crate::{blink, dynamic, loader, map_block, monitor, pci_waves, stat_block};

/// A row is a block: its variants, a recorded run that exercises one, and the block at the size that
/// `hsc gen` gives it. That one gets random pins, which reach states that no driver would.
macro_rules! blocks {
    ($($name:ident: $variant:pat in $variants:expr, $exercised:expr, $design:expr;)*) => {$(
        #[test]
        fn $name() {
            for &$variant in $variants {
                assert_faithful($exercised);
                assert_faithful(&shaken($design, "clk", 200));
            }
        }
    )*};
}

blocks! {
    frl_dyn: profile in Profile::ALL,
        &dynamic::properties::exercised(profile),
        hsc_hdl::frl_dyn(profile);
    frl_stat: profile in Profile::ALL,
        &stat_block::properties::exercised(profile),
        hsc_hdl::frl_stat(profile);
    frl_map: (profile, metrics) in &[(Profile::SOC, Metrics::Count), (Profile::WIDE, Metrics::Latency)],
        &map_block::properties::exercised(profile, metrics),
        default_map(profile, metrics);
    pci_target: () in &[()],
        &pci_waves::exercised(),
        hsc_hdl::pci_target(PciIds::default());
    pci_target_with_loader: mode in Mode::ALL,
        loader::switching::exercised(mode).bus_mut().bench(),
        hsc_hdl::pci_target_with_loader(PciIds::default(), ImageRam::default());
    dynamic_monitor: profile in Profile::ALL,
        monitor::engines::exercised(profile).bus_mut().bench(),
        whole(profile, Monitors::Dynamic);
    static_monitor: profile in Profile::ALL,
        monitor::with_static::exercised(profile, Monitors::Static).bus_mut().bench(),
        whole(profile, Monitors::Static);
    both_monitors: profile in Profile::ALL,
        monitor::with_static::exercised(profile, Monitors::Both).bus_mut().bench(),
        whole(profile, Monitors::Both);
}

/// Random pins would change the link's data along with its clock, so these have their traffic only.
#[test]
fn blink_tap_alone_and_in_a_monitor() {
    assert_faithful(&blink::properties::exercised());
    for &profile in Profile::ALL {
        assert_faithful(blink::monitor::exercised(profile).bus_mut().bench());
    }
}

/// The modules `bus_taps` and `uart` replay real traffic through these.
#[test]
fn the_other_taps_and_ports_on_random_pins() {
    let pairings = [
        (Profile::CLASSIC, Tap::Axi, ControlPort::Registers),
        (Profile::SOC, Tap::Generator, ControlPort::Uart),
        (Profile::WIDE, Tap::Wishbone, ControlPort::AxiLite),
    ];
    for (profile, tap, port) in pairings {
        let mut build = Build::new(profile);
        (build.tap, build.port) = (tap, port);
        assert_faithful(&shaken(hsc_hdl::monitor(build, PciIds::default()).unwrap(), "clk", 200));
    }
}

fn whole(profile: Profile, monitors: Monitors) -> Box<dyn Design> {
    let mut build = Build::new(profile);
    build.monitors = monitors;
    hsc_hdl::monitor(build, PciIds::default()).unwrap()
}

fn default_map(profile: Profile, metrics: Metrics) -> Box<dyn Design> {
    let mut build = Build::new(profile);
    build.metrics = metrics;
    hsc_hdl::frl_map(build).unwrap()
}
