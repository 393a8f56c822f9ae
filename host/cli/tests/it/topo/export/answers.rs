//! The exported library against `Communicator`, which answers `hsc topo query`.

use std::fs;

use hsc_analysis::topo::{Communicator, Layout, QueryError, View};

use super::{build, run};
use crate::shell::Shell;

/// They lie across the seams of X and Z, in another order than their logical coordinates, and
/// leave a point of the shape empty.
const NODES: [(&str, &str); 5] = [
    ("0,0", "0,5,23,1,2,0"),
    ("1,0", "23,5,0,0,0,1"),
    ("2,0", "22,7,23,0,1,0"),
    ("0,1", "1,4,1,1,0,1"),
    ("2,1", "0,5,23,0,2,0"),
];
const NODE_OF_RANK: [usize; 12] = [1, 1, 1, 0, 3, 1, 2, 2, 4, 1, 0, 3];

/// The world ranks of the communicators that `ask.c` makes.
const MEMBERS: [&[u32]; 5] = [
    &[0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11],
    &[0],
    &[10, 8, 6, 4, 2, 0],
    &[11, 9, 7, 5, 3, 1],
    &[11, 9, 7, 5, 3, 1],
];

/// What `ask.c` fills its results with before it asks.
const UNTOUCHED: i32 = 99;

fn words(numbers: &[i32], length: usize, filler: i32) -> String {
    let number = |at| numbers.get(at).unwrap_or(&filler).to_string();
    Vec::from_iter((0..length).map(number)).join(" ")
}

/// A line of `ask.c`. Only the query for ranks has a count.
fn line(answer: Result<Vec<i32>, QueryError>, has_count: bool) -> String {
    let (code, numbers) = match answer {
        Ok(numbers) => ("success", numbers),
        Err(QueryError::NoProcess(..)) => ("nobody", Vec::new()),
        Err(_) => ("mistake", Vec::new()),
    };
    let count = if has_count { numbers.len() as i32 } else { UNTOUCHED };
    format!("{code} {count} {}", words(&numbers, 8, UNTOUCHED))
}

/// Each rank's coordinates, and places that differ on one axis: by a step, a ring or an overflow.
fn places(communicator: &Communicator, view: View) -> Vec<Vec<i32>> {
    let mut places = Vec::new();
    for rank in 0..communicator.size() {
        let own = communicator.coordinates(rank, view, view.max_dimensions()).unwrap();
        for axis in 0..own.len() {
            for step in [0, -1, 1, -24, 24, 1 << 16, 1 << 20, i32::MIN, i32::MAX] {
                let mut place = own.clone();
                place[axis] = place[axis].saturating_add(step);
                places.push(place);
            }
        }
    }
    places.sort_unstable();
    places.dedup();
    places
}

#[test]
fn every_communicator_and_view_gives_the_answers_of_a_query() {
    let mut table = "My Shape: X= 3, Y= 2\nJob: ranks=12\nMachine: name=fugaku\n".to_owned();
    for (rank, (logical, node)) in NODE_OF_RANK.map(|node| NODES[node]).iter().enumerate() {
        table += &format!("rank to xy : rank= {rank}, (X,Y)=({logical}) (x,y,z,a,b,c)=({node})\n");
    }
    let layout = Layout::import("job", table.as_bytes(), None).unwrap();

    // An unknown view, a negative rank and a negative maxppn, which a query cannot be given.
    let mut cases = Vec::from_iter(
        [
            ("0 3 1 coords 0", UNTOUCHED),
            ("2 0 1 coords -1", UNTOUCHED),
            ("0 0 -1 ranks 0 0 0 0 0 0", 0),
        ]
        .map(|(it, count)| {
            (it.to_owned(), format!("mistake {count} {}", words(&[], 8, UNTOUCHED)))
        }),
    );
    for (comm, members) in MEMBERS.iter().enumerate() {
        let communicator = layout.world().subset(members.iter().copied()).unwrap();
        for (index, &view) in View::ALL.iter().enumerate() {
            for most in 0..8 {
                for rank in 0..=communicator.size() {
                    let answer = line(communicator.coordinates(rank, view, most), false);
                    cases.push((format!("{comm} {index} {most} coords {rank}"), answer));
                }
            }
            for place in places(&communicator, view) {
                for most in [0, 1, 2, 8] {
                    let ranks = communicator.ranks(view, &place, most);
                    let ranks = ranks.map(|ranks| ranks.iter().map(|&it| it as i32).collect());
                    // What follows the view's own coordinates must not be read.
                    let question = format!("{comm} {index} {most} ranks {}", words(&place, 6, -7));
                    cases.push((question, line(ranks, true)));
                }
            }
        }
    }

    let shell = Shell::with_file("job", table);
    let questions = Vec::from_iter(cases.iter().map(|(question, _)| question.as_str()));
    fs::write(shell.path("questions"), questions.join("\n")).unwrap();
    build(&shell, "--layout job", include_str!("ask.c"), "-O2");
    let printed = run(&shell, 12, "./app");
    assert_eq!(printed.lines().count(), cases.len());
    for ((question, expected), answer) in cases.iter().zip(printed.lines()) {
        assert_eq!(answer, expected, "{question}");
    }
}
