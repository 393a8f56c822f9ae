use hsc_topo::{Block, CommunicatorFault, Fold, Launch, Layout, Machine, QueryError, View};

use super::{folded, node};

/// Two ranks on each of 2x2 nodes.
fn job() -> Layout {
    let nodes = ["5,6,7,1,1,0", "5,6,7,1,2,0", "6,6,7,0,0,1", "6,7,7,0,0,0"].map(node);
    let layout = Layout::on_nodes("2x2".parse().unwrap(), nodes.into()).unwrap();
    layout.with_ranks_per_node(2.try_into().unwrap()).unwrap()
}

#[test]
fn the_shape_has_zeros_for_unused_axes() {
    for (shape, dimension, lengths) in
        [("12", 1, [12, 0, 0]), ("4x1", 2, [4, 1, 0]), ("2x3x2", 3, [2, 3, 2])]
    {
        let layout = folded(shape, Machine::K, 2);
        assert_eq!(
            (layout.world().dimension(), layout.world().shape()),
            (Ok(dimension), Ok(lengths))
        );
    }
}

#[test]
fn a_rank_has_coordinates_in_three_views() {
    let layout = job();
    let of_rank_3 = |view, most| layout.world().coordinates(3, view, most);
    assert_eq!(of_rank_3(View::Logical, 3), Ok(vec![1, 0]));
    assert_eq!(of_rank_3(View::Logical, 1), Ok(vec![1]));
    assert_eq!(of_rank_3(View::System, 6), Ok(vec![6, 6, 7, 0, 0, 1]));
    assert_eq!(of_rank_3(View::System, 4), Ok(vec![6, 6, 7, 0]));
    assert_eq!(of_rank_3(View::Relative, 6), Ok(vec![1, 0, 0, -1, -1, 1]));
    for (view, most) in [(View::Logical, 0), (View::Logical, 4), (View::Relative, 7)] {
        assert_eq!(of_rank_3(view, most), Err(QueryError::MaxDimensions(view, most)));
    }
    assert_eq!(layout.world().coordinates(8, View::System, 6), Err(QueryError::NoSuchRank(8, 8)));
}

#[test]
fn coordinates_give_up_to_maxppn_ranks() {
    let layout = job();
    let world = layout.world();
    assert_eq!(world.ranks(View::Logical, &[0, 1], 4).unwrap(), [4, 5]);
    assert_eq!(world.ranks(View::System, &[5, 6, 7, 1, 2, 0], 1).unwrap(), [4]);
    let nowhere: [(View, &[i32]); 5] = [
        (View::Logical, &[2, 0]),
        (View::Logical, &[-1, 1]),
        (View::System, &[5, 6, 7, 0, 0, 0]),
        (View::System, &[65541, 6, 7, 1, 1, 0]),
        (View::Relative, &[i32::MAX, 0, 0, i32::MAX, 0, i32::MIN]),
    ];
    for (view, place) in nowhere {
        assert_eq!(world.ranks(view, place, 4), Err(QueryError::NoProcess(view, place.into())));
    }
    let too_many = world.ranks(View::Logical, &[0, 0, 0], 1);
    assert_eq!(too_many, Err(QueryError::CoordinateCount(View::Logical, 2, 3)));
}

#[test]
fn a_sub_communicator_has_its_own_ranks_and_origin() {
    let layout = job();
    let part = layout.world().subset([7, 0, 6]).unwrap();
    assert_eq!(part.ranks(View::Logical, &[1, 1], 4).unwrap(), [0, 2]);
    assert_eq!(part.coordinates(1, View::Relative, 6), Ok(vec![-1, -1, 0, 1, 1, 0]));
    assert!(matches!(part.ranks(View::Logical, &[1, 0], 4), Err(QueryError::NoProcess(..))));
    assert_eq!(part.subset([1]).unwrap().coordinates(0, View::Logical, 3), Ok(vec![0, 0]));

    let refusal = |ranks: &[u32]| part.subset(ranks.iter().copied()).unwrap_err();
    assert_eq!(refusal(&[]), QueryError::InvalidCommunicator(CommunicatorFault::Empty));
    assert_eq!(refusal(&[1, 1]), QueryError::InvalidCommunicator(CommunicatorFault::Twice(1)));
    assert_eq!(refusal(&[3]), QueryError::InvalidCommunicator(CommunicatorFault::Outside(3, 3)));
}

#[test]
fn shared_and_spawned_processes_get_no_answer() {
    let layout = job();
    let spawned = QueryError::InvalidCommunicator(CommunicatorFault::Spawned);
    for (launch, error) in
        [(Launch::NodeShared, QueryError::NodeSharedJob), (Launch::Spawned, spawned)]
    {
        let world = layout.world().with_launch(launch);
        assert_eq!(world.dimension().unwrap_err(), error);
        assert_eq!(world.shape().unwrap_err(), error);
        assert_eq!(world.coordinates(0, View::System, 6).unwrap_err(), error);
        assert_eq!(world.ranks(View::Logical, &[0, 0], 1).unwrap_err(), error);
    }
}

#[test]
fn relative_coordinates_run_on_across_the_seam_and_lead_back() {
    let block = Block { origin: "20,0,0".parse().ok(), size: "16x1x1".parse().ok() };
    let fold = Fold::new("32x3x2".parse().unwrap(), &Machine::FUGAKU.into(), block).unwrap();
    let world = fold.layout.world();
    for rank in 0..world.size() {
        let [system, relative] =
            [View::System, View::Relative].map(|view| world.coordinates(rank, view, 6).unwrap());
        assert_eq!(relative[0], (system[0] + 4) % 24);
        for &view in View::ALL {
            let place = world.coordinates(rank, view, view.max_dimensions()).unwrap();
            assert_eq!(world.ranks(view, &place, 9).unwrap(), [rank]);
        }
    }
}
