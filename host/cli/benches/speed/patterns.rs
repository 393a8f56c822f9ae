//! Traffic that is made as it is replayed. No pattern ends.

use fastrand::Rng;
use hsc_host::{ByteAddress, Event, TransactionType};

pub type Traffic = Box<dyn Iterator<Item = Event>>;

const PAGE: u64 = 4096;
/// Three regions that fit the profile `soc`, a GiB apart.
const REGIONS: [u64; 3] = [1 << 30, 2 << 30, 3 << 30];

fn access(src: u16, region: usize, offset: u64, writes: bool) -> Event {
    let transaction = if writes { TransactionType::WRITE } else { TransactionType::READ };
    let address = ByteAddress::new(REGIONS[region] + offset % REGIONS[0]);
    Event::new(src, 0, address.to_word(), transaction)
}

/// A copy in words of 8 bytes.
pub fn memcpy() -> Traffic {
    Box::new((0..).map(|turn: u64| access(0, turn as usize % 2, turn / 2 * 8, turn % 2 == 1)))
}

/// Bursts of 64 bytes that fill memory.
pub fn dma_stream() -> Traffic {
    Box::new((0..).map(|burst| access(1, 0, 64 * burst, true)))
}

/// The three plain loops, over 512 by 512 doubles.
pub fn matrix_multiply() -> Traffic {
    const SIDE: u64 = 512;
    Box::new((0..).flat_map(|cell: u64| {
        let (row, column) = (cell / SIDE % SIDE, cell % SIDE);
        let at = |matrix, row, column| access(0, matrix, 8 * (row * SIDE + column), matrix == 2);
        let products = (0..SIDE).flat_map(move |step| [at(0, row, step), at(1, step, column)]);
        products.chain([at(2, row, column)])
    }))
}

/// Probes anywhere in a table of 16 MiB, of which a quarter write.
pub fn hash_table() -> Traffic {
    let mut random = Rng::with_seed(1);
    Box::new((0..).map(move |_| access(0, 0, random.u64(..16 << 20), random.u8(..4) == 0)))
}

/// Four sources over 65,536 shuffled pages, of which the nth is used 1/n as often as the first.
pub fn zipf() -> Traffic {
    let mut random = Rng::with_seed(1);
    let mut pages: Vec<u64> = (0..1 << 16).collect();
    random.shuffle(&mut pages);
    let mut total = 0.0;
    let mut add = |rank| {
        total += 1.0 / rank as f64;
        total
    };
    let cumulative: Vec<f64> = (1..=pages.len()).map(&mut add).collect();
    Box::new((0..).map(move |_| {
        let drawn = random.f64() * total;
        let page = pages[cumulative.partition_point(|&sum| sum < drawn)];
        access(random.u16(..4), 0, page * PAGE, random.u8(..3) == 0)
    }))
}

/// A stream fills the table with `cold` events. Then every other event goes to one of 200 pages.
pub fn late_hot_set(cold: u64) -> Traffic {
    let mut random = Rng::with_seed(1);
    let pages: Vec<u64> = (0..200).map(|_| random.u64(..1 << 18)).collect();
    let mut bursts = (0..).map(|burst| access(1, 0, 64 * burst, false));
    Box::new((0..).map_while(move |turn: u64| match turn >= cold && turn % 2 == 1 {
        true => Some(access(0, 1, pages[random.usize(..pages.len())] * PAGE, false)),
        false => bursts.next(),
    }))
}
