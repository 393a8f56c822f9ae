use std::io::Write;

use hsc_topo::{Layout, Machine, Network, ReadError, Traffic, TrafficReader};
use proptest::prelude::*;

use super::{folded, node, nodes_of, written};

const TABLE: &str = "My Dimension= 1
My Shape: X= 3

rank to x : rank= 0, (X)=( 0 ) (x,y,z,a,b,c)=(4,5,6,0,1,1)
rank to x : rank= 1, (X)=( 1 ) (x,y,z,a,b,c)=(4,5,6,0,2,1)
rank to x : rank= 2, (X)=( 2 ) (x,y,z,a,b,c)=(4,5,6,1,1,1)
";

fn import(text: impl AsRef<[u8]>) -> Result<Layout, ReadError> {
    Layout::import("job", text.as_ref(), None)
}

/// The part that a rank of three writes, with these lines in its first two sections.
fn part(rank: u32, messages: &str, one_sided: &str) -> String {
    let other = (rank + 1) % 3;
    format!(
        "# POINT TO POINT\n{messages}# OSC\n{one_sided}# COLLECTIVES\n\
         C\t{rank}\t{other}\t7000 bytes\t1 msgs sent\nD\tMPI_COMM_WORLD\tprocs: 0,1,2\n\
         O2A\t{rank}\t7000 bytes\t1 msgs sent\nD\tMPI COMMUNICATOR 3\tprocs: 0,2\n\n"
    )
}

fn parts() -> [String; 3] {
    let sends = "E\t0\t1\t300 bytes\t3 msgs sent\t0,0,3\nE\t0\t2\t0 bytes\t1 msgs sent\t1,0,0\n\
                 I\t0\t1\t64 bytes\t1 msgs sent\n";
    let one_sided = "S\t1\t2\t40 bytes\t2 msgs sent\nR\t1\t2\t8 bytes\t1 msgs sent\n";
    [part(0, sends, ""), part(1, "", one_sided), part(2, "", "")]
}

fn traffic(files: &[&str]) -> Result<Traffic, ReadError> {
    let mut files = files.iter().enumerate();
    let add = |reader: TrafficReader, (index, text): (usize, &&str)| {
        reader.with_file(&format!("file{index}"), text.as_bytes())
    };
    files.try_fold(TrafficReader::default(), add)?.finish()
}

#[test]
fn a_table_is_read_however_it_was_spaced_saved_or_extended() {
    let plain = import(TABLE).unwrap();
    assert_eq!(nodes_of(&plain), ["4,5,6,0,1,1", "4,5,6,0,2,1", "4,5,6,1,1,1"].map(node));
    let mut packed = flate2::write::GzEncoder::new(Vec::new(), flate2::Compression::fast());
    packed.write_all(TABLE.as_bytes()).unwrap();
    let variants = [
        TABLE.replace(' ', "").into_bytes(),
        TABLE.replace('=', " =\t").replace(',', " , ").into_bytes(),
        TABLE.replace("1)\n", "1) cpu_id=12,13 local_rank=9 note=\n").into_bytes(),
        TABLE.replace("rank= ", "pid=7 rank= ").into_bytes(),
        TABLE.replace("X= 3", "X= 3, Y= 0, Z= 0").into_bytes(),
        TABLE.lines().rev().take(3).collect::<Vec<_>>().join("\r").into_bytes(),
        format!("\u{feff}+ mpiexec ./a.out\r\n{TABLE}rank=2 took t=3 s\n").into_bytes(),
        format!("\u{feff}{TABLE}").encode_utf16().flat_map(u16::to_le_bytes).collect(),
        packed.finish().unwrap(),
    ];
    for variant in variants {
        assert_eq!(import(&variant).unwrap(), plain, "{}", String::from_utf8_lossy(&variant));
    }
}

#[test]
fn our_table_and_json_give_the_same_layout_again() {
    let network = Network::from(Machine::K.with_wrap("y".parse().unwrap()))
        .with_faulty_nodes([node("9,9,9,0,0,0")])
        .and_then(|it| it.with_faulty_links("0,0,1,0,0,0:0,0,1,0,1,0".parse()))
        .unwrap();
    let named =
        TABLE.replace("1)\n", "1) hostname=c27-4.example cpu_id=3\n").replace("X= 3", "X= 5");
    let partial = Layout::import("job", named.as_bytes(), 3.try_into().ok()).unwrap();
    assert!(written(|out| partial.write_table(out)).contains(" hostname=c27-4.example\n"));
    for layout in [partial, folded("4x3", Machine::K, 2).with_network(network).unwrap()] {
        assert_eq!(import(written(|out| layout.write_table(out))).unwrap(), layout);
        assert_eq!(import(written(|out| layout.write_json(out))).unwrap(), layout);
    }
}

#[test]
fn our_table_is_refused_or_the_same_wherever_it_is_cut() {
    let network = Network::from(Machine::K).with_faulty_nodes([node("9,9,9,0,0,0")]).unwrap();
    let faulty = folded("2x2", Machine::K, 1).with_network(network).unwrap();
    for layout in [faulty, folded("1", Machine::K, 3), folded("2x2", Machine::K, 1)] {
        let table = written(|out| layout.write_table(out));
        // Up to that line, the table of a plain job is the sample program's, and has no machine.
        let start = table.find("Job").unwrap();
        for cut in (start + 1..table.len()).map(|length| &table[..length]) {
            assert!(import(cut).ok().is_none_or(|read| read == layout), "{cut}");
        }
        let is_plain = table[..start].contains("rank to");
        assert_eq!(is_plain, layout == folded("2x2", Machine::K, 1));
    }
}

#[test]
fn a_table_that_ends_within_a_line_is_refused() {
    let named = TABLE.replace("1)\n", "1) hostname=node07\n");
    assert!(import(named.trim_end()).is_ok());
    for cut in [&named[..named.len() - 2], &format!("{TABLE}rank t"), &format!("{TABLE}Fault: no")]
    {
        assert!(import(cut).unwrap_err().to_string().contains("seems cut off"), "{cut}");
    }
}

#[test]
fn a_bad_table_is_refused_at_its_place() {
    let cases = [
        ("rank= 2", "rank= 0", "job:6: rank 0 is given twice, first on line 4"),
        ("rank= 1", "rank= 3", "job: rank 1 is missing: the job has ranks 0 to 3"),
        ("rank= 2", "rank= 4000000000", "job:6: rank 4000000000 is too large"),
        ("rank= 2", "rank= -2", "job:6: `-2` is not a rank"),
        ("X= 3", "X= 4", "job: rank 3 is missing: filled evenly, the shape 4 has 4;"),
        (
            "X= 3",
            "X= 2",
            "job:6: rank 2 has the logical coordinates (2), which are not in the shape 2",
        ),
        ("( 1 )", "( 0 )", "job:5: ranks 0 and 1 have the same logical coordinates, but not"),
        ("0,2,1", "0,1,1", "job:5: ranks 0 and 1 have the same node, but not"),
        ("0,2,1", "0,3,1", "job:5: `4,5,6,0,3,1` is not a node: b goes from 0 to 2"),
        ("1,1,1)", "1,1,1", "job:6: `(4,5,6,1,1,1` is not closed"),
        (" (x,y,z,a,b,c)=(4,5,6,1,1,1)", "", "job:6: the line has no `(x,y,z,a,b,c)=`"),
        ("My Dimension= 1", "Machine: size=4x9x9", "job: rank 0: node 4,5,6,0,1,1 is outside"),
        (TABLE, "", "job: no ranks were found"),
        (TABLE, "{\"ranks\": 3}", "job: this is not the JSON of hsc topo ranks"),
    ];
    for (old, new, expected) in cases {
        let message = import(TABLE.replace(old, new)).unwrap_err().to_string();
        assert!(message.starts_with(expected), "{message}");
    }
}

#[test]
fn a_list_of_nodes_must_match_its_shape() {
    let read = |text: &str| Layout::read_nodes("2".parse().unwrap(), "list", text.as_bytes());
    let layout = read("x,y,z,a,b,c\n(1, 0, 0, 0, 0, 0) hostname=b # spare\n\n0;0;0;1;2;1").unwrap();
    assert_eq!(nodes_of(&layout), ["0,0,0,1,2,1", "1,0,0,0,0,0"].map(node));
    let cases = [
        ("0,0,0,0,0,0", "list: the shape 2 needs 2 nodes, but the list has 1"),
        (
            "0,0,0,0,0,0\n0,0,0,0,0,1\n0,0,0,1,0,0",
            "list: the shape 2 needs 2 nodes, but the list has 3",
        ),
        ("0,0,0,0,0,0\n0,0,0,0,0,0", "list:2: node 0,0,0,0,0,0 is given twice, first on line 1"),
        ("0,0,0,0,0", "list:1: `0,0,0,0,0` is not a node: give six coordinates, as x,y,z,a,b,c"),
    ];
    for (text, expected) in cases {
        assert_eq!(read(text).unwrap_err().to_string(), expected);
    }
}

#[test]
fn monitoring_counts_sends_and_one_sided_data_but_not_collectives_again() {
    let [first, second, third] = parts();
    let expected = [(0, 1, 364), (1, 2, 40), (2, 1, 8)];
    assert_eq!(traffic(&[&third, &first, &second]).unwrap().flows(), expected);
    assert_eq!(traffic(&[&parts().concat()]).unwrap().flows(), expected);
}

#[test]
fn a_matrix_may_have_its_columns_in_any_order() {
    let files = [
        "src,dst,bytes\n0,1,5.0\n0e+00,1,0.6E+01\n",
        "Run 3\nBytes;note;DST;src\n7;\"a;b\";0;2\n;;;",
    ];
    assert_eq!(traffic(&files).unwrap().flows(), [(0, 1, 11), (2, 0, 7)]);
}

#[test]
fn bad_traffic_is_refused_by_name() {
    let [first, second, third] = parts();
    let cases: [(&[&str], &str); 13] = [
        (&["src,dst,bytes\n#REF!,1,5"], "file0:2: `#REF!` is not a rank"),
        (&["src,dst,bytes\n0,1,5.000"], "file0:2: `5.000` is not an amount"),
        (&[&first, &second], "the file of rank 2 is missing"),
        (&[&first, &second, &third, &second], "file3: rank 1 is given twice, first in file1"),
        (&[&first[..first.find("# OSC").unwrap()]], "file0: the monitoring output is cut off"),
        (&[&first, &second.replace("0,1,2", "0,1")], "file1:7: this is from a job of 2 ranks"),
        (&[&first.replace("I\t0", "I\t2")], "file0:4: a line of rank 2 is among those of rank 0"),
        (&[&first.replace("300", "3x0")], "file0:2: `3x0` is not a number of bytes"),
        (&[&first, "src,dst,bytes"], "file1:1: this is a matrix of bytes, but file0 is Open MPI's"),
        (&["src,dst,bytes\n0,1,1,000"], "file0:2: `0,1,1,000` is not a row of 3 cells"),
        (&["src,dst,bytes\n0,99999999,1"], "file0:2: rank 99999999 is too large"),
        (
            &["src,dst,bytes\n0,1,18446744073709551615\n0,1,1"],
            "file0:3: the traffic adds up to more",
        ),
        (&["src,dst,address,type\n0,1,0x10,read"], "file0: no traffic was found"),
    ];
    for (files, expected) in cases {
        let message = traffic(files).unwrap_err().to_string();
        assert!(message.starts_with(expected), "{message}");
    }
}

proptest! {
    #[test]
    fn a_damaged_file_is_read_or_refused_by_name(
        place: prop::sample::Index,
        removed in 0..6usize,
        inserted in "[-=(),#x0-9é\t\n ]{0,12}",
    ) {
        let damaged = |text: &str| {
            let start = place.index(text.len());
            [&text[..start], &inserted, &text[text.len().min(start + removed)..]].concat()
        };
        match import(damaged(TABLE)) {
            Ok(layout) => prop_assert_eq!(import(written(|out| layout.write_table(out)))?, layout),
            Err(error) => prop_assert!(error.to_string().starts_with("job:")),
        }
        if let Err(error) = traffic(&[&damaged(&parts().concat())]) {
            let message = error.to_string();
            prop_assert!(message.starts_with("file0:") || message.contains("rank "), "{}", message);
        }
    }
}
