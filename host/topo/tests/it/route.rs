use hsc_topo::{FaultError, Link, Machine, Network, Node, RouteError};
use proptest::prelude::*;
use proptest::sample::Index;

use super::mesh::Mesh;
use super::{machine, node};

fn ports(network: &Network, from: &str, to: &str) -> String {
    let route = network.route(node(from), node(to)).unwrap();
    route.hops().iter().map(|hop| hop.port.to_string()).collect::<Vec<_>>().join(" ")
}

#[test]
fn the_default_order_is_x_y_z_a_c_b_and_ties_go_up() {
    let network = machine("4x4x4", "xz").into();
    assert_eq!(ports(&network, "0,0,0,0,0,0", "3,3,2,1,2,1"), "x- y+ y+ y+ z+ z+ a c b-");
    assert_eq!(ports(&network, "3,3,2,1,2,1", "0,0,0,0,0,0"), "x+ y- y- y- z+ z+ a c b+");
}

#[test]
fn the_extended_order_starts_with_b_c_a() {
    let others = Mesh { size: [1; 3], wrap: [false; 3] }.nodes().into_iter();
    let faults = others.filter(|&it| it != node("0,0,0,1,1,1")).map(|it| {
        let [.., a, b, c] = it.coordinates();
        Node::try_from([1, 0, 0, a, b, c]).unwrap()
    });
    let network = Network::from(machine("3x1x1", "none")).with_faulty_nodes(faults).unwrap();
    assert_eq!(ports(&network, "0,0,0,0,0,0", "2,0,0,0,0,0"), "b+ c a x+ x+ a c b-");

    let network = network.with_faulty_nodes([node("1,0,0,1,1,1")]).unwrap();
    let (from, to) = (node("0,0,0,0,0,0"), node("2,0,0,0,0,0"));
    assert_eq!(network.route(from, to), Err(RouteError::Blocked(from, to)));
}

#[test]
fn the_presets_end_where_the_machines_do() {
    for (preset, last) in [(Machine::K, [23, 17, 16]), (Machine::FUGAKU, [23, 22, 23])] {
        let corner = [last[0], last[1], last[2], 1, 2, 1];
        assert_eq!(preset.check(corner.try_into().unwrap()), Ok(()));
        for axis in 0..3 {
            let mut beyond = corner;
            beyond[axis] += 1;
            assert!(preset.check(beyond.try_into().unwrap()).is_err());
        }
        let route = Network::from(preset).route(node("0,0,0,1,2,1"), corner.try_into().unwrap());
        assert_eq!(route.unwrap().hops().len(), 2 + usize::from(last[1]), "X and Z wrap");
    }
}

#[test]
fn a_faulty_link_must_be_a_link() {
    let link: Link = "0,0,0,0,0,0:3,0,0,0,0,0".parse().unwrap();
    let with_link = |wrap| Network::from(machine("4x1x1", wrap)).with_faulty_links([link]);
    assert_eq!(with_link("none"), Err(FaultError::NoLink(link, 3)));
    assert!(with_link("x").is_ok());
}

proptest! {
    #[test]
    fn a_route_is_a_shortest_path_over_real_links(mesh in Mesh::any(4), ends: [Index; 2]) {
        let nodes = mesh.nodes();
        let [from, to] = ends.map(|end| *end.get(&nodes));
        let path: Vec<Node> = Network::from(mesh.machine()).route(from, to)?.path().collect();
        prop_assert_eq!((path[0], path[path.len() - 1]), (from, to));
        prop_assert!(path.windows(2).all(|pair| mesh.are_linked(pair[0], pair[1])));
        prop_assert_eq!(path.len() - 1, mesh.distance(from, to));
    }

    #[test]
    fn a_detour_is_the_shortest_clear_way_of_twelve(
        mesh in Mesh::any(3),
        ends: [Index; 2],
        faults in prop::collection::vec(any::<(Index, Index, bool)>(), 0..14),
    ) {
        let nodes = mesh.nodes();
        let [from, to] = ends.map(|end| *end.get(&nodes));
        let mut vias = Mesh { size: [1; 3], ..mesh }.nodes();
        vias.sort();
        let mut ways = vec![mesh.path(from, from, to)];
        ways.extend(vias.into_iter().map(|via| mesh.path(from, via, to)));

        // Faults are put on the ways, where they matter.
        let (mut dead_nodes, mut dead_links) = (Vec::new(), Vec::new());
        for (way, step, is_node) in faults {
            let steps: Vec<&[Node]> = way.get(&ways).windows(2).collect();
            match steps.get(step.index(steps.len().max(1))) {
                Some(&&[_, end]) if is_node && end != to && end != from => dead_nodes.push(end),
                Some(&&[start, end]) => dead_links.push(Link::from([end, start])),
                _ => {}
            }
        }
        ways.retain(|way| {
            way.iter().all(|node| !dead_nodes.contains(node))
                && way.windows(2).all(|pair| !dead_links.contains(&[pair[0], pair[1]].into()))
        });
        let expected = ways.into_iter().min_by_key(Vec::len).ok_or(RouteError::Blocked(from, to));

        let network = Network::from(mesh.machine()).with_faulty_nodes(dead_nodes)?;
        let route = network.with_faulty_links(dead_links)?.route(from, to);
        prop_assert_eq!(route.map(|route| route.path().collect::<Vec<_>>()), expected);
    }
}
