//! `wellen-load FILE PATH...` loads these signals of a waveform on every core, and prints how many
//! changes each has.

use std::env;
use std::error::Error;

fn main() -> Result<(), Box<dyn Error>> {
    let arguments: Vec<_> = env::args().skip(1).collect();
    let (file, paths) = arguments.split_first().ok_or("usage: wellen-load FILE PATH...")?;
    let mut waveform = wellen::simple::read(file)?;
    let hierarchy = waveform.hierarchy();
    let find = |path: &String| {
        let names: Vec<_> = path.split('.').collect();
        let (name, scopes) = names.split_last()?;
        Some(hierarchy[hierarchy.lookup_var(scopes, *name)?].signal_ref())
    };
    let signals: Vec<_> = paths.iter().map(find).collect::<Option<_>>().ok_or("no such signal")?;
    waveform.load_signals_multi_threaded(&signals);
    for signal in signals {
        let signal = waveform.get_signal(signal).ok_or("a signal was not loaded")?;
        println!("{}", signal.time_indices().len());
    }
    Ok(())
}
