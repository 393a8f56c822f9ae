//! `hsc topo export`: its sources are compiled, and run under a real Open MPI.

mod answers;

use std::collections::BTreeMap;
use std::fs;

use super::manual::{SAMPLES, row};
use super::read;
use crate::shell::{Shell, success};

const STRICT: &str = "-Wall -Wextra -pedantic -Werror";

fn compile(shell: &Shell, compiler: &str, arguments: &str) {
    shell.tool(compiler, &Vec::from_iter(STRICT.split(' ').chain(arguments.split(' '))));
}

/// Makes `./app` from a C program and a job's export.
fn build(shell: &Shell, job: &str, program: &str, option: &str) {
    shell.hsc(&format!("topo export {job} -o fjmpi"));
    fs::write(shell.path("app.c"), program).unwrap();
    compile(shell, "mpicc", &format!("-std=c99 {option} -I fjmpi app.c fjmpi/fjmpi.c -o app"));
}

fn run(shell: &Shell, ranks: u32, command: &str) -> String {
    success(shell.mpirun(ranks).args(command.split(' ')).output().unwrap())
}

/// A sample as the manual prints it.
fn manuals_table(shape: &[usize], nodes: &str) -> String {
    let axes = shape.len();
    let lengths = ["X", "Y", "Z"].iter().zip(shape).map(|(axis, it)| format!("{axis}= {it}"));
    let mut table =
        format!("My Dimension= {axes}\nMy Shape: {}\n\n", Vec::from_iter(lengths).join(", "));
    let (title, key) = (&"xyz"[..axes], &"X,Y,Z"[..2 * axes - 1]);
    for (rank, node) in nodes.split(' ').enumerate() {
        let logical = row(shape, rank, node)["logical"].to_string().replace(',', ", ");
        let logical = logical.trim_matches(['[', ']']);
        table += &format!("rank to {title} : rank= {rank}, ({key})=( {logical} ) ");
        table += &format!("(x,y,z,a,b,c)=({node})\n");
    }
    table
}

#[test]
fn c_and_fortran_programs_print_the_manuals_tables() {
    let shell = Shell::with_file("table.f90", include_str!("table.f90"));
    for (shape, nodes, _) in SAMPLES {
        let table = manuals_table(shape, nodes);
        fs::write(shell.path("nodes"), nodes.replace(' ', "\n")).unwrap();
        let shape = Vec::from_iter(shape.iter().map(usize::to_string)).join("x");
        build(&shell, &format!("--shape {shape} --nodes nodes"), include_str!("table.c"), "-O2");
        assert_eq!(run(&shell, 12, "./app"), table);

        // As documented, so that Open MPI's modules of the same names are on the path too.
        let library = format!(
            "cd fjmpi && mpicc -c fjmpi.c && \
             mpifort {STRICT} -std=f2008 -c mpi_ext.f90 mpi_f08_ext.f90"
        );
        shell.tool("sh", &["-c", &library]);
        let objects = "fjmpi/fjmpi.o fjmpi/mpi_ext.o fjmpi/mpi_f08_ext.o";
        compile(&shell, "mpifort", &format!("-std=f2008 -I fjmpi table.f90 {objects} -o app"));
        assert_eq!(run(&shell, 12, "./app"), table.repeat(2));
    }
}

#[test]
fn a_cpp_program_links_with_the_library_in_either_language() {
    let shell = Shell::with_file("app.cpp", include_str!("table.c"));
    let job = "--machine k --shape 1 --origin 3,4,5";
    shell.hsc(&format!("topo export {job} -o fjmpi"));
    compile(&shell, "mpicc", "-c fjmpi/fjmpi.c");
    for library in ["fjmpi.o", "fjmpi/fjmpi.c"] {
        // Open MPI's old C++ bindings have warnings of their own.
        compile(&shell, "mpicxx", &format!("-DOMPI_SKIP_MPICXX -I fjmpi app.cpp {library} -o app"));
        assert_eq!(run(&shell, 1, "./app"), manuals_table(&[1], "3,4,5,0,0,0"));
    }
}

#[test]
fn c_and_fortran_have_the_same_constants() {
    let shell = Shell::new();
    shell.hsc("topo export --machine k --shape 1 -o .");
    let constants = |file, lead| -> BTreeMap<String, i32> {
        let constant = |line: &str| {
            let mut words = line.strip_prefix(lead)?.split([' ', '=']).filter(|it| !it.is_empty());
            Some((words.next()?.to_owned(), words.next()?.parse().ok()?))
        };
        read(&shell, file).lines().filter_map(constant).collect()
    };
    let in_c = constants("mpi-ext.h", "#define ");
    assert_eq!((in_c.len(), in_c), (10, constants("mpi_ext.f90", "  integer, parameter :: ")));
}

#[test]
fn a_job_of_another_size_gets_no_answer() {
    let shell = Shell::new();
    build(&shell, "--machine k --shape 2", include_str!("codes.c"), "-O0");
    assert!(run(&shell, 1, "./app return").starts_with("world: size size size size\n"));

    let output = shell.mpirun(3).args(["./app", "fatal"]).output().unwrap();
    let message = String::from_utf8_lossy(&output.stderr);
    assert!(!output.status.success(), "{message}");
    assert!(message.contains("size is 3, but the layout's is 2: run mpirun -n 2"), "{message}");
}

#[test]
fn spawned_processes_and_shared_nodes_have_no_coordinates() {
    let (shell, job) = (Shell::new(), "--machine k --shape 1");
    build(&shell, job, include_str!("codes.c"), "-O0");
    // Open MPI's own shared memory does not reach a spawned process, but that of UCX does.
    let ucx = "--mca pml ucx --mca pml_ucx_tls any --mca pml_ucx_devices any -x UCX_TLS=posix,self";
    let printed = run(&shell, 1, &format!("{ucx} ./app spawn"));
    let mut lines = Vec::from_iter(printed.lines());
    lines.sort_unstable();
    let expected = [
        "child: invalid invalid invalid invalid",
        "late: mistake mistake mistake mistake",
        "orphan: invalid invalid invalid invalid",
        "parent: success success invalid invalid",
        "world: success success success success",
    ];
    assert_eq!(lines, expected);

    build(&shell, job, include_str!("codes.c"), "-DHSC_FJMPI_NODE_SHARED");
    assert!(run(&shell, 1, "./app fatal").starts_with("world: shared shared shared shared\n"));
}

#[test]
fn every_rank_of_the_whole_k_computer_is_found() {
    let (shell, job) = (Shell::new(), "--machine k --shape 48x54x32 --ranks-per-node 8");
    build(&shell, job, include_str!("large.c"), "-DRANKS=663552");
    let last = shell.hsc(&format!("topo query coords 663551 --view system {job}"));
    assert_eq!(run(&shell, 1, "./app"), format!("663552 {last}"));
}

#[test]
fn names_stay_out_of_the_sources() {
    let shell = Shell::with_file("secret", "0,0,0,0,0,0 hostname=secret\n");
    shell.hsc("topo export --shape 1 --nodes secret -o new/secret");
    let files = Vec::from_iter(fs::read_dir(shell.path("new/secret")).unwrap());
    assert_eq!(files.len(), 5);
    for file in files {
        assert!(!fs::read_to_string(file.unwrap().path()).unwrap().contains("secret"));
    }
}

#[test]
fn a_refused_export_writes_nothing() {
    let shell = Shell::with_file("fjmpi.c", "0,0,0,0,0,0\n");
    fs::create_dir_all(shell.path("taken/mpi_ext.f90")).unwrap();
    let cases = [
        (2, "--shape 1 -o .", "would overwrite the layout"),
        (2, "--shape 1 -o -", "name a directory"),
        (2, "--shape 1 -o fjmpi.c", "name a directory"),
        (1, "--shape 1 -o fjmpi.c/below", "cannot create the directory fjmpi.c/below"),
        (1, "--shape 1 -o taken", "cannot write taken/mpi_ext.f90"),
        (1, "--shape 2 -o new", "needs 2 nodes"),
    ];
    for (code, call, expected) in cases {
        let message = shell.refusal(code, &format!("topo export --nodes fjmpi.c {call}"));
        assert!(message.contains(expected), "{call}: {message}");
    }
    let count = |directory| fs::read_dir(shell.path(directory)).unwrap().count();
    assert_eq!([count("."), count("taken")], [2, 1]);
}
