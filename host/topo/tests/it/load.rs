use std::collections::BTreeMap;

use hsc_topo::{
    Layout, LinkRate, Load, LoadError, Machine, Network, Rates, Traffic, TrafficError, Unit,
};
use proptest::prelude::*;
use proptest::sample::Index;

use super::mesh::Mesh;
use super::{folded, machine, node, written};

fn traffic(unit: Unit, flows: impl IntoIterator<Item = (u32, u32, u64)>) -> Traffic {
    let mut traffic = Traffic::new(unit);
    flows.into_iter().for_each(|(from, to, amount)| traffic.add(from, to, amount).unwrap());
    traffic
}

#[test]
fn time_is_bound_by_the_hottest_link_or_the_busiest_node() {
    let layout = folded("4x6x4", Machine::K, 1);
    let seconds = |traffic: &Traffic, rates| {
        Load::route(&layout, traffic).unwrap().with_rates(rates).time_bound().map(|it| it.seconds)
    };
    const ONE_SECOND: u64 = 5_000_000_000;
    let one_link = traffic(Unit::Bytes, [(0, 1, ONE_SECOND), (1, 0, ONE_SECOND), (0, 0, 1 << 50)]);
    assert_eq!(seconds(&one_link, Rates::default()), Some(1.0));

    // Six links share K's four engines.
    let six_links = [1, 3, 4, 20, 24, 72].map(|from| (from, 0, ONE_SECOND));
    assert_eq!(seconds(&traffic(Unit::Bytes, six_links), Rates::default()), Some(1.5));

    let (transactions, mut rates) = (traffic(Unit::Transactions, six_links), Rates::default());
    assert_eq!(seconds(&transactions, rates), None);
    rates.transaction_bytes = 64.try_into().ok();
    rates.link_rate = "80Gbit/s".parse::<LinkRate>().ok();
    rates.dma_engines = 8.try_into().ok();
    assert_eq!(seconds(&transactions, rates), Some(32.0));
}

#[test]
fn a_fault_moves_the_load_to_the_detour() {
    let ends = vec![node("0,0,0,0,0,0"), node("2,0,0,0,0,0")];
    let layout = Layout::on_nodes("2".parse().unwrap(), ends).unwrap();
    let traffic = traffic(Unit::Bytes, [(0, 1, 10)]);
    assert_eq!(Load::route(&layout, &traffic).unwrap_err(), LoadError::NoNetwork);

    let network = Network::from(machine("3x1x1", "none")).with_faulty_nodes([node("1,0,0,0,0,0")]);
    let layout = layout.with_network(network.unwrap()).unwrap();
    assert_eq!(
        written(|out| Load::route(&layout, &traffic).unwrap().write_csv(out)),
        "x,y,z,a,b,c,port,to_x,to_y,to_z,to_a,to_b,to_c,bytes\n\
         0,0,0,0,0,0,c,0,0,0,0,0,1,10\n0,0,0,0,0,1,x+,1,0,0,0,0,1,10\n\
         1,0,0,0,0,1,x+,2,0,0,0,0,1,10\n2,0,0,0,0,1,c,2,0,0,0,0,0,10\n"
    );
}

#[test]
fn the_largest_amounts_do_not_overflow() {
    let mut traffic = traffic(Unit::Bytes, [(0, 2, u64::MAX)]);
    assert_eq!(traffic.add(0, 1, 1), Err(TrafficError::Overflow));
    let layout = folded("4", Machine::K, 1);
    let load = Load::route(&layout, &traffic).unwrap();
    assert_eq!(load.hop_weighted(), 2 * u128::from(u64::MAX));
    assert!(written(|out| load.write_html(out)).contains("36,893,488,147,419,103,230"));
}

#[test]
fn the_page_of_all_of_k_is_small() {
    let layout = folded("48x54x32", Machine::K, 1);
    let load = Load::route(&layout, &Traffic::stencil(layout.shape(), 8)).unwrap();
    assert_eq!((load.links().len(), load.hop_weighted()), (6 * 82_944, 8 * 6 * 82_944));
    let page = written(|out| load.write_html(out));
    assert_eq!(page.matches("<svg").count(), 3 + 6);
    assert!(page.len() < 400_000, "{} bytes", page.len());
}

proptest! {
    #[test]
    fn each_link_carries_the_flows_whose_paths_take_it(
        mesh in Mesh::any(4),
        flows in prop::collection::vec((any::<[Index; 2]>(), 1..1000u64), 0..40),
    ) {
        let nodes = mesh.nodes();
        let layout = Layout::on_nodes(nodes.len().to_string().parse()?, nodes)?;
        let layout = layout.with_ranks_per_node(2.try_into()?)?;
        let layout = layout.with_network(mesh.machine().into())?;
        let (mut traffic, mut expected) = (Traffic::new(Unit::Bytes), BTreeMap::new());
        for (ends, amount) in flows {
            let ranks = ends.map(|end| end.index(layout.rank_count() as usize) as u32);
            traffic.add(ranks[0], ranks[1], amount)?;
            let [from, to] = ranks.map(|rank| layout.node(rank).unwrap());
            for pair in mesh.path(from, from, to).windows(2) {
                *expected.entry((pair[0], pair[1])).or_insert(0) += amount;
            }
        }
        let load = Load::route(&layout, &traffic)?;
        prop_assert!(load.links().is_sorted_by(|one, other| one.load >= other.load));
        prop_assert_eq!(load.hop_weighted(), u128::from(expected.values().sum::<u64>()));
        let links = load.links().iter().map(|link| ((link.hop.from, link.hop.to), link.load));
        prop_assert_eq!(links.collect::<BTreeMap<_, _>>(), expected);
    }
}
