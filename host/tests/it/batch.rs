use hsc_host::{Batch, Event, StatIndex, TransactionType, WordAddress};
use hsc_regmap::Profile;

#[test]
fn an_appended_batch_keeps_its_order_and_is_renumbered() {
    let event = |src| Event::new(src, 0, WordAddress::new(0), TransactionType::READ);
    let global = StatIndex::new(3).unwrap();
    let [mut all, mut first, mut second] = [(); 3].map(|()| Batch::default());
    first.push(event(1), 1);
    first.set_time(10);
    second.set_time(20);
    second.push_global(global);
    second.push(event(99), 5);
    second.push_lost();
    all.append(&mut first, 100);
    all.append(&mut second, 200);

    assert!(first.is_empty() && second.is_empty());
    assert_eq!(all.events(), [event(1), event(99)]);
    assert_eq!((all.times(), all.globals(), all.lost()), (&[(1, 20)][..], &[(1, global)][..], 1));
    let misfit = all.check::<std::io::Error>(&Profile::SOC, "t").unwrap_err().to_string();
    assert!(misfit.starts_with("t: line 205: source 99"), "{misfit}");
}
