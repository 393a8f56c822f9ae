use hsc_host::{InitWord, Settings, TransactionType, TypeError, TypeMask, Window};

fn mask(names: &str) -> TypeMask {
    names.parse().unwrap()
}

#[test]
fn each_field_of_the_init_word_has_its_place() {
    let pack =
        |enable, maxrange, types| InitWord::new(enable, maxrange, mask(types)).unwrap().pack();
    assert_eq!(pack(true, 0, "all"), 0x0000_0001);
    assert_eq!(pack(false, 1023, "0"), 0x0000_07fe);
    assert_eq!(pack(false, 0, "0x1ff"), 0x000f_f800);
    assert_eq!(pack(true, 15, "Write, fetch"), 0x0008_101f);
}

#[test]
fn the_high_bits_of_an_init_word_are_ignored() {
    let word = InitWord::unpack(0xfff8_101f);
    assert_eq!((word.enable(), word.maxrange(), word.types()), (true, 15, mask("write+fetch")));
    assert_eq!(word.pack(), 0x0008_101f);
}

#[test]
fn values_beyond_their_fields_are_refused() {
    assert!(InitWord::new(true, 1024, TypeMask::ALL).is_err());
    assert_eq!("512".parse::<TypeMask>(), Err(TypeError::OutOfRange(512)));
    assert_eq!("65537".parse::<TypeMask>(), Err(TypeError::OutOfRange(65537)));
    assert_eq!("read+wirte".parse::<TypeMask>(), Err(TypeError::UnknownName("wirte".into())));
}

#[test]
fn an_aligned_range_is_rounded_up_to_a_power_of_two() {
    let init = InitWord::new(true, 4, TypeMask::ALL).unwrap();
    assert_eq!(Settings::new(init, Window::Anchored, false).range_bytes(), 20);
    assert_eq!(Settings::new(init, Window::Aligned, false).range_bytes(), 32);
}

#[test]
fn an_operation_alone_is_an_outgoing_request() {
    assert_eq!("write".parse::<TransactionType>().unwrap().bits(), 0x02a);
    assert_eq!("read+response+incoming".parse::<TransactionType>().unwrap().bits(), 0x051);
}

#[test]
fn an_event_has_one_bit_of_each_group_at_most() {
    let parsed = "read+write+request".parse::<TransactionType>();
    assert_eq!(parsed, Err(TypeError::Conflict(mask("read+write"))));
}

#[test]
fn a_mask_selects_only_in_the_groups_that_it_names() {
    assert!(mask("all").passes(TransactionType::default()));
    assert!(mask("write").passes(TransactionType::WRITE));
    assert!(mask("outgoing").passes(TransactionType::LOCK));
    assert!(!mask("write").passes(TransactionType::MOVE));
    assert!(!mask("write+incoming").passes(TransactionType::WRITE));
}
