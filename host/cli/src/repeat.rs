//! The command that repeats a measurement, to which a report adds the options that zoom in.

use std::path::Path;

use hsc_analysis::{Base, DeviceAddress, Report};
use hsc_host::TypeMask;

/// The options that a report chooses anew, and those that would write over this run's files.
const DROPPED: [&str; 9] = [
    "--addresses",
    "--sources",
    "--start-at",
    "--stop-at",
    "--output",
    "-o",
    "--html",
    "--perfetto",
    "--vcd",
];

/// Gives the report of `hsc run` the command line that made it.
pub fn with_this_command(mut report: Report) -> Report {
    let arguments: Option<Vec<_>> = std::env::args_os().map(|it| it.into_string().ok()).collect();
    report.command = arguments.and_then(|all| of_arguments(all.get(1..)?));
    report
}

/// There is none if no option can follow.
fn of_arguments(arguments: &[String]) -> Option<String> {
    let (mut kept, mut rest) = (vec!["hsc"], arguments.iter().map(String::as_str));
    while let Some(argument) = rest.next() {
        let name = argument.split('=').next().unwrap_or_default();
        match argument {
            "--" => return None,
            _ if DROPPED.contains(&argument) => drop(rest.next()),
            _ if DROPPED.contains(&name) || name.starts_with("-o") || name == "--vcd-all" => {}
            _ => kept.push(argument),
        }
    }
    shlex::try_join(kept).ok()
}

/// A capture keeps only the last part of its input's name, so `DEVICE` may have to stand for it.
pub fn of_capture(report: &Report) -> String {
    let (name, settings) = (report.name.as_str(), report.plan.settings());
    let mut command = if let Some(command) = of_device(name) {
        command
    } else if Path::new(name).is_file() {
        let path = if name.starts_with('-') { format!("./{name}") } else { name.to_owned() };
        format!("hsc run {} --profile {}", quoted(&path), report.profile)
    } else if name.starts_with("tty") {
        record(&format!("serial:/dev/{name}"))
    } else {
        record("DEVICE")
    };
    command += &format!(" --granularity {}", report.plan.granularity().0);
    command.extend(report.cache.map(|cache| format!(" --cache {cache}")));
    if settings.init.types() != TypeMask::ALL {
        command += &format!(" --type {}", quoted(&settings.init.types().to_string()));
    }
    command + if settings.split { "" } else { " --no-split" }
}

/// A device with no file is named in full, and with its base.
fn of_device(name: &str) -> Option<String> {
    let (device, base) = name.split_once(" at ").unwrap_or((name, ""));
    let base = base.parse().map(|base: Base| format!(" --base {base}")).unwrap_or_default();
    device.parse::<DeviceAddress>().is_ok().then(|| record(device) + &base)
}

fn record(device: &str) -> String {
    format!("hsc record --device {} -o zoom.hsc", quoted(device))
}

fn quoted(word: &str) -> String {
    shlex::try_quote(&hsc_analysis::printable(word)).unwrap_or_default().into_owned()
}

#[cfg(test)]
mod tests {
    #[test]
    fn a_repeat_is_quoted_and_writes_over_no_file() {
        let of = |line| super::of_arguments(&shlex::split(line).unwrap());
        let line = "run 'a $(b); c' -o x --html=y -oz --link 9600 --addresses 0+64 --sources=1";
        assert_eq!(of(line).unwrap(), "hsc run 'a $(b); c' --link 9600");
        assert_eq!(of("run -- -trace"), None);
    }

    #[test]
    fn a_device_s_repeat_keeps_its_base() {
        let command = super::of_device("litex:lab:7 at 0x30000000").unwrap();
        assert_eq!(command, "hsc record --device litex:lab:7 -o zoom.hsc --base 0x30000000");
    }
}
