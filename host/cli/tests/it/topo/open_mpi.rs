//! With a real Open MPI, on this machine alone.

use std::fs;

use super::read;
use crate::shell::{Shell, success};

fn mpirun(shell: &Shell, arguments: &str) -> String {
    success(shell.mpirun(4).args(arguments.split_whitespace()).output().unwrap())
}

#[test]
fn monitoring_files_give_the_load_and_mpirun_takes_the_rankfile() {
    let shell = Shell::with_file("exchange.c", include_str!("exchange.c"));
    shell.tool("mpicc", &["exchange.c", "-o", "exchange"]);
    mpirun(
        &shell,
        "--mca pml_monitoring_enable 2 --mca pml_monitoring_enable_output 3 \
         --mca pml_monitoring_filename app ./exchange",
    );

    // What collectives send depends on the library, so it is taken from the files.
    let files: String = (0..4).map(|rank| read(&shell, &format!("app.{rank}.prof"))).collect();
    let bytes = |line: &str| line.split_whitespace().nth(3).unwrap().parse::<u64>().unwrap();
    let internal: u64 = files.lines().filter(|line| line.starts_with("I\t")).map(bytes).sum();
    let job = "--machine fugaku --shape 4";
    assert_eq!(shell.json(&format!("topo load . {job}"))["total"], 4 * 1000 + 700 + 300 + internal);
    let message = shell.refusal(1, &format!("topo load app.0.prof app.1.prof app.3.prof {job}"));
    assert!(message.contains("rank 2 is missing"), "{message}");

    // This machine stands in for all four nodes.
    let nodes = (0..4).map(|x| format!("{x},0,0,0,0,0 hostname=localhost\n"));
    fs::write(shell.path("nodes"), nodes.collect::<String>()).unwrap();
    shell.hsc(&format!("topo place . {job} --nodes nodes --rankfile hosts"));
    let printed = mpirun(&shell, "--rankfile hosts printenv OMPI_COMM_WORLD_RANK");
    let mut ranks: Vec<&str> = printed.lines().collect();
    ranks.sort_unstable();
    assert_eq!(ranks, ["0", "1", "2", "3"]);
}
